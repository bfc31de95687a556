'use client'

import clsx from 'clsx'
import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'

interface DisclosureProps {
  summary: ReactNode
  startsOpen?: boolean
  /** It holds something that must be seen, such as a problem. It stays open once that is gone. */
  forcedOpen?: boolean
  /** For the row that is clicked. */
  className?: string
  children: ReactNode
}

/** Folds its children away, and doesn't render them until it is opened. */
export function Disclosure({
  summary,
  startsOpen = false,
  forcedOpen,
  className,
  children,
}: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  if (forcedOpen && !open) setOpen(true)
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx('flex min-h-7 w-full items-center gap-1.5 text-left -outline-offset-2', className)}
      >
        <ChevronRight className={clsx('size-3.5 text-muted transition-transform', open && 'rotate-90')} />
        {summary}
      </button>
      {open && children}
    </div>
  )
}
