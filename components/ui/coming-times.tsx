'use client'

import type { ReactNode } from 'react'
import { Time, useViewerZone } from './time'

const IN_VIEW = 3

function TimeList({ times, timeZone, label }: { times: string[]; timeZone: string; label: string }): ReactNode {
  const viewerZone = useViewerZone()
  return (
    <ol aria-label={label}>
      {times.map((at) => (
        <li key={at} className="flex flex-wrap gap-x-3">
          <Time at={at} zone={timeZone} format="weekday" />
          {viewerZone !== timeZone && (
            <span className="text-muted">
              <Time at={at} format="weekday" /> for you
            </span>
          )}
        </li>
      ))}
    </ol>
  )
}

/** A schedule's next times in its own zone and the viewer's, the later ones folded. `noun` is plural. */
export function ComingTimes({ times, timeZone, noun }: { times: string[]; timeZone: string; noun: string }): ReactNode {
  const later = times.slice(IN_VIEW)
  return (
    <div>
      <TimeList times={times.slice(0, IN_VIEW)} timeZone={timeZone} label={`Next ${noun}`} />
      {later.length > 0 && (
        <details>
          <summary className="text-muted">{later.length} more</summary>
          <TimeList times={later} timeZone={timeZone} label={`Later ${noun}`} />
        </details>
      )}
    </div>
  )
}
