'use client'

import { useDeferredValue, useState, type ReactNode } from 'react'
import type { Change, ChangeAction } from '@/lib/common/plan'
import { kindInWords } from '@/lib/common/plan-summary'
import { Disclosure } from '../ui/disclosure'
import { Input, Select } from '../ui/input'
import { ShowMore } from '../ui/show-more'
import { ACTION_LOOKS, ActionBadge, DisruptionBadge } from './badges'
import { ChangeDetails } from './change-details'

/** Up to this many changes are shown unfolded, and without filters. */
const FEW = 4

interface Filter {
  label: string
  keeps(change: Change): boolean
}

const FILTERS: Filter[] = [
  { label: 'All changes', keeps: (change) => change.action !== 'none' },
  { label: 'Harmful', keeps: (change) => change.disruption !== 'none' },
  ...(Object.keys(ACTION_LOOKS) as ChangeAction[]).map((action) => ({
    label: ACTION_LOOKS[action][0],
    keeps: (change: Change) => change.action === action,
  })),
]

function mentions({ id, kind, fields }: Change, words: string[]): boolean {
  const text = [id, kindInWords(kind), ...fields.flatMap(({ path, label }) => [path, label])].join(' ').toLowerCase()
  return words.every((word) => text.includes(word))
}

function ChangeRow({ change, startsOpen }: { change: Change; startsOpen: boolean }): ReactNode {
  const summary = (
    <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-0.5">
      <ActionBadge action={change.action} />
      <span className="font-medium wrap-anywhere">{change.name}</span>
      <span className="mr-auto text-xs text-muted">
        {[kindInWords(change.kind), change.project, change.location].filter(Boolean).join(' · ')}
      </span>
      <DisruptionBadge disruption={change.disruption} />
    </span>
  )
  return (
    <Disclosure summary={summary} startsOpen={startsOpen} className="px-3 py-2 hover:bg-sunken/50">
      <div className="px-3 pt-1 pb-3 sm:pl-8">
        {change.action === 'none' && <p className="pb-1 text-muted">It is already as asked.</p>}
        <ChangeDetails change={change} />
      </div>
    </Disclosure>
  )
}

export function ChangeList({ changes }: { changes: readonly Change[] }): ReactNode {
  const [typed, setTyped] = useState('')
  const [chosen, setChosen] = useState<string>()
  const words = useDeferredValue(typed).toLowerCase().split(/\s+/)
  const isLong = changes.length > FEW
  const filters = FILTERS.map(({ label, keeps }) => ({ label, kept: changes.filter(keeps) })).filter(
    ({ kept }) => kept.length > 0,
  )
  const filter = filters.find(({ label }) => label === chosen) ?? filters[0]
  const shown = isLong ? (filter?.kept ?? []).filter((change) => mentions(change, words)) : changes
  return (
    <div className="flex flex-col gap-2">
      {isLong && (
        <div className="flex gap-2">
          <Input
            type="search"
            aria-label="Filter changes"
            placeholder="Filter by name, project or field"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Select
            aria-label="Show"
            className="w-44 shrink-0"
            value={filter?.label}
            onChange={(event) => setChosen(event.target.value)}
          >
            {filters.map(({ label, kept }) => (
              <option key={label} value={label}>
                {label} ({kept.length.toLocaleString('en-US')})
              </option>
            ))}
          </Select>
        </div>
      )}
      <div role="group" aria-label="Changes" className="divide-y overflow-hidden rounded-md border">
        <ShowMore items={shown}>
          {(change) => (
            <ChangeRow
              key={`${change.action} ${change.id}`}
              change={change}
              startsOpen={!isLong && change.action !== 'none'}
            />
          )}
        </ShowMore>
        {shown.length === 0 && <p className="p-4 text-center text-muted">No change matches.</p>}
      </div>
    </div>
  )
}
