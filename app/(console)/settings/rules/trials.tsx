import Link from 'next/link'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { routes } from '@/lib/common/routes'
import { counted } from '@/lib/common/words'
import type { RuleTrial } from '@/lib/services/rules'

/** What a condition would have made of recent plans. */
export function Trials({ trials }: { trials: RuleTrial[] }): ReactNode {
  if (trials.length === 0) return <p className="text-muted">There are no plans yet to try it on.</p>
  return (
    <ul aria-label="Recent plans" className="max-h-56 divide-y overflow-y-auto rounded-md border">
      {trials.map(({ planId, title, matched, error }) => (
        <li key={planId} className="flex flex-wrap items-center justify-between gap-x-3 px-3 py-1.5">
          <Link href={routes.plan(planId)} target="_blank" prefetch={false} className="link-quiet wrap-anywhere">
            {title}
          </Link>
          {error ? (
            <span className="text-danger wrap-anywhere">Fails, and so denies: {error}</span>
          ) : matched.length > 0 ? (
            <Badge tone="warn">Matches {counted(matched.length, 'change')}</Badge>
          ) : (
            <Badge>No match</Badge>
          )}
        </li>
      ))}
    </ul>
  )
}
