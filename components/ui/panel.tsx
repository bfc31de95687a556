import clsx from 'clsx'
import type { ComponentProps, ReactNode } from 'react'

export function Card({ className, ...props }: ComponentProps<'div'>): ReactNode {
  return <div {...props} className={clsx('min-w-0 rounded-lg border bg-surface', className)} />
}

interface PanelProps {
  title: string
  description?: ReactNode
  actions?: ReactNode
  /** No padding, for a table or a list. */
  flush?: boolean
  className?: string
  children: ReactNode
}

/** A titled part of a page; its title is the name of its region. */
export function Panel({ title, description, actions, flush, className, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title} className={clsx('min-w-0 rounded-lg border bg-surface', className)}>
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2">
        <div className="min-w-0 flex-1 basis-40">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-xs text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <div className={clsx('rounded-b-[inherit]', !flush && 'p-4')}>{children}</div>
    </section>
  )
}
