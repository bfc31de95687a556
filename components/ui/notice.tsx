import clsx from 'clsx'
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { TONE_SOFT, TONE_TEXT, type Tone } from './tone'

const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert }

interface NoticeProps {
  tone?: Tone
  title?: ReactNode
  /** The way forward: a button or two. */
  actions?: ReactNode
  /** Unset: `alert` for `danger`, else none. */
  role?: 'alert' | 'status' | 'note'
  children?: ReactNode
}

export function Notice({ tone = 'neutral', title, actions, role, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div
      role={role ?? (tone === 'danger' ? 'alert' : undefined)}
      className={clsx('flex gap-2.5 rounded-lg border px-3 py-2.5', TONE_SOFT[tone])}
    >
      <Icon className={clsx('mt-0.5', TONE_TEXT[tone])} />
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 wrap-anywhere">
        {title && <p className="font-semibold">{title}</p>}
        {children && <div>{children}</div>}
        {actions && <div className="mt-2 flex flex-wrap gap-2">{actions}</div>}
      </div>
    </div>
  )
}
