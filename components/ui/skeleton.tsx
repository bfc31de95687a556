import clsx from 'clsx'
import type { ReactNode } from 'react'

export function Skeleton({ className }: { className: string }): ReactNode {
  return <div className={clsx('animate-pulse rounded bg-line', className)} />
}

/** Stands for a table or panel that is loading. */
export function SkeletonRows({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border bg-surface">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex h-10 items-center gap-6 px-4">
          <Skeleton className={clsx('h-3', row % 2 ? 'w-1/5' : 'w-1/4')} />
          <Skeleton className="ml-auto h-3 w-1/3" />
        </div>
      ))}
    </div>
  )
}
