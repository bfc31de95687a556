import clsx from 'clsx'
import type { ReactNode } from 'react'
import { TONE_SOFT, TONE_TEXT, type Tone } from './tone'

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded border px-1.5 text-xs font-medium whitespace-nowrap [&>svg]:size-3',
        TONE_SOFT[tone],
        TONE_TEXT[tone],
      )}
    >
      {children}
    </span>
  )
}
