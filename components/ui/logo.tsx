import type { ReactNode } from 'react'

/** A plumb bob on its line, and the name. */
export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="9 2 14 28" className="h-6 w-4">
        <path d="M16 3v9" className="stroke-ink" strokeWidth="1.5" strokeLinecap="round" />
        <path d="M13.5 11h5l3.5 6-6 12-6-12z" className="fill-brass/70" />
        <path d="M16 11h2.5l3.5 6-6 12z" className="fill-brass" />
      </svg>
      Plumbline
    </span>
  )
}
