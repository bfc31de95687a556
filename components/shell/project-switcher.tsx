'use client'

import { Command } from 'cmdk'
import { Check, ChevronsUpDown, Folder } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { PROJECT_ID } from '@/lib/resources/model/ref'
import { useProjects } from '../hooks/use-api'

const MOST_SHOWN = 50

interface ProjectSwitcherProps {
  project: string | undefined
  onChoose(project: string | undefined): void
}

export function ProjectSwitcher({ project, onChoose }: ProjectSwitcherProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="flex h-8 w-full shrink-0 items-center gap-2.5 rounded-md border bg-surface px-2.25 text-left shadow-xs hover:border-line-strong">
        <Folder className="text-muted" />
        <span className="sr-only">Project</span>{' '}
        <span className="flex-1 truncate font-medium">{project ?? 'All projects'}</span>
        <ChevronsUpDown className="size-3.5 text-muted" />
      </Popover.Trigger>
      <Popover.Content aria-label="Choose a project" align="start" sideOffset={4} className="floating w-72">
        <ProjectList
          project={project}
          onChoose={(chosen) => {
            setOpen(false)
            onChoose(chosen)
          }}
        />
      </Popover.Content>
    </Popover.Root>
  )
}

function ProjectList({ project, onChoose }: ProjectSwitcherProps): ReactNode {
  const [typed, setTyped] = useState('')
  const { data, error, isPending } = useProjects()
  const search = typed.trim().toLowerCase()
  const found = (data?.items ?? []).filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search))
  const isUnlisted = !isPending && PROJECT_ID.test(search) && !found.some(({ id }) => id === search)
  const entries = [
    ...(search ? [] : [{ id: undefined, label: 'All projects', hint: '' }]),
    ...found.slice(0, MOST_SHOWN).map(({ id, name }) => ({ id, label: id, hint: name === id ? '' : name })),
    ...(isUnlisted ? [{ id: search, label: `Use “${search}”`, hint: 'Not in the list' }] : []),
  ]
  const note = isPending
    ? 'Loading projects…'
    : error
      ? `${error.message} You can still type a project's id.`
      : entries.length === 0 && "No project matches. A project's id has lowercase letters, digits and hyphens."
  return (
    <Command label="Find a project" shouldFilter={false} loop>
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        placeholder="Find a project, or type its id"
        className="input mb-1"
      />
      <Command.List label="Projects" className="max-h-72 overflow-y-auto">
        {entries.map(({ id, label, hint }) => (
          <Command.Item key={label} value={label} onSelect={() => onChoose(id)} className="floating-item">
            <span className="wrap-anywhere">{label}</span>
            {id === project && <Check className="size-3.5 text-accent" />}
            <span className="ml-auto truncate text-xs text-muted">{hint}</span>
          </Command.Item>
        ))}
      </Command.List>
      {note && <p className="px-2 py-1.5 text-xs text-muted">{note}</p>}
    </Command>
  )
}
