'use client'

import { LogOut, Monitor, Moon, Sun } from 'lucide-react'
import { startTransition, type ReactNode } from 'react'
import { Menu, MenuChoice, MenuItem, MenuSeparator } from '../ui/menu'
import { useConsole } from './console-context'
import { THEME_COOKIE, themeNamed } from './theme'

const THEME_OPTIONS = [
  { value: 'system', Icon: Monitor, name: 'System' },
  { value: 'light', Icon: Sun, name: 'Light' },
  { value: 'dark', Icon: Moon, name: 'Dark' },
].map(({ value, Icon, name }) => ({
  value,
  label: (
    <>
      <Icon className="text-muted" />
      {name}
    </>
  ),
}))

const YEAR_SECONDS = 365 * 24 * 3600

function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`
}

function ThemeChoice(): ReactNode {
  const theme = themeNamed(document.documentElement.dataset.theme)
  return <MenuChoice label="Theme" options={THEME_OPTIONS} value={theme} onChange={applyTheme} />
}

export function UserMenu({ signOut }: { signOut(): Promise<void> }): ReactNode {
  const { actor } = useConsole()
  return (
    <Menu
      align="start"
      trigger={
        <button
          type="button"
          className="flex w-full items-center gap-2 rounded-md px-1.5 py-1 text-left hover:bg-line/50"
        >
          <span
            aria-hidden
            className="grid size-7 shrink-0 place-items-center rounded-full border bg-surface text-xs font-semibold uppercase"
          >
            {actor.email.charAt(0)}
          </span>
          <span className="min-w-0">
            <span className="sr-only">Account: </span>
            <span className="block truncate font-medium">{actor.email}</span>
            <span className="block text-xs text-muted capitalize">{actor.role}</span>
          </span>
        </button>
      }
    >
      <ThemeChoice />
      <MenuSeparator />
      <MenuItem onSelect={() => startTransition(signOut)}>
        <LogOut className="text-muted" />
        Sign out
      </MenuItem>
    </Menu>
  )
}
