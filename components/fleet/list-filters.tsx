'use client'

import { Search } from 'lucide-react'
import { usePathname, useRouter, useSearchParams } from 'next/navigation'
import { useRef, useState, useTransition, type ReactNode } from 'react'
import { withQuery } from '@/lib/common/routes'
import type { Option } from '@/lib/resources/model/field'
import { Input, Select } from '../ui/input'
import { Spinner } from '../ui/spinner'

const TYPING_PAUSE_MS = 200

export interface Filter {
  /** Its parameter in the URL. */
  name: string
  label: string
  /** The label of having none chosen. */
  any: string
  options: Option[]
}

/** A search box and lists to choose from, all kept in the URL. */
export function ListFilters({ searchLabel, filters }: { searchLabel: string; filters: Filter[] }): ReactNode {
  const [router, pathname, query] = [useRouter(), usePathname(), useSearchParams()]
  const [isLoading, startTransition] = useTransition()
  // Unset while the box is left alone, so that it follows the URL through links and the back button.
  const [typed, setTyped] = useState<string>()
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)

  function go(changed: Record<string, string | undefined>): void {
    clearTimeout(timer.current)
    const href = withQuery(pathname, { ...Object.fromEntries(query), ...changed, pageToken: undefined })
    startTransition(() => router.replace(href, { scroll: false }))
  }

  function search(q: string): void {
    setTyped(q)
    clearTimeout(timer.current)
    timer.current = setTimeout(() => window.location.pathname === pathname && go({ q }), TYPING_PAUSE_MS)
  }

  const q = query.get('q') ?? ''
  return (
    <div role="search" className="grid min-w-0 flex-1 basis-80 grid-cols-2 flex-wrap gap-2 sm:flex">
      <div className="relative col-span-2 min-w-36 flex-1 sm:max-w-xs">
        <span className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted">
          {isLoading ? <Spinner /> : <Search />}
        </span>
        <Input
          type="search"
          aria-label={searchLabel}
          placeholder={searchLabel}
          className="truncate pl-8"
          value={typed ?? q}
          onChange={({ target }) => search(target.value)}
          onBlur={() => typed === q && setTyped(undefined)}
        />
      </div>
      {filters.map(({ name, label, any, options }) => {
        const chosen = query.get(name) ?? ''
        const shown =
          !chosen || options.some(({ value }) => value === chosen) ? options : [...options, { value: chosen }]
        return (
          <Select
            key={name}
            aria-label={label}
            className="last:even:col-span-2"
            value={chosen}
            onChange={({ target }) => go({ q: typed ?? q, [name]: target.value })}
          >
            <option value="">{any}</option>
            {shown.map(({ value, label = value }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        )
      })}
    </div>
  )
}
