import clsx from 'clsx'
import type { ReactNode } from 'react'
import { TONE_SOLID, type Tone } from './tone'

interface BarProps {
  label: string
  value: number
  max?: number
  tone?: Tone
}

function Bar({ label, value, max = 100, tone = 'accent', role }: BarProps & { role: string }): ReactNode {
  const share = max > 0 ? Math.min(1, Math.max(0, value / max)) : 0
  return (
    <div
      role={role}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={0}
      aria-valuemax={max}
      className="h-1.5 overflow-hidden rounded-full bg-line"
    >
      <div
        className={clsx('h-full rounded-full transition-[width] duration-500', TONE_SOLID[tone])}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  )
}

/** How full something is. `text` gives the figures in words. */
export function Meter({ text, ...bar }: BarProps & { text: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <div className="flex justify-between gap-3 text-xs">
        <span className="text-muted">{bar.label}</span>
        <span className="text-right tabular-nums">{text}</span>
      </div>
      <Bar {...bar} role="meter" />
    </div>
  )
}

export function ProgressBar(props: BarProps): ReactNode {
  return <Bar {...props} role="progressbar" />
}
