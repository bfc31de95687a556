import type { ReactNode } from 'react'
import { Time } from '../ui/time'
import type { Worded } from './worded'

function hasEntries(value: Worded): boolean {
  return typeof value === 'object' && 'entries' in value
}

export function Value({ value }: { value: Worded }): ReactNode {
  if (typeof value === 'string') return value
  if ('absent' in value) return <span className="text-muted italic">{value.absent}</span>
  if ('at' in value) return <Time at={value.at} />
  if ('entries' in value) {
    return value.entries.map(([label, item], index) => (
      <span key={index} className="block">
        <span className="text-muted">{label}: </span>
        <span className={hasEntries(item) ? 'block pl-3' : undefined}>
          <Value value={item} />
        </span>
      </span>
    ))
  }
  return value.items.map((item, index) => (
    <span key={index} className={hasEntries(item) ? 'my-1 block border-l-2 pl-2' : undefined}>
      {index > 0 && !hasEntries(item) && ', '}
      <Value value={item} />
    </span>
  ))
}
