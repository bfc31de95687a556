import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { ActionButton } from '@/components/fleet/action-button'
import { ProblemList } from '@/components/ui/failure'
import { Notice } from '@/components/ui/notice'
import { AutoRefresh } from '@/components/ui/refresh'
import { RelativeTime } from '@/components/ui/time'
import { counted, listed } from '@/lib/common/words'
import type { Freshness } from '@/lib/services/fleet'
import { refreshAction } from './actions'

/** How long a page waits for projects that have to be read, before it shows the rest. */
export const PATIENCE = { patienceMs: 5_000 }

const MOST_WARNINGS = 101

/** How old the cache is, and the way to read the cloud now. */
export function CacheAge({ readAt, project }: { readAt?: string; project?: string }): ReactNode {
  return (
    <div className="flex items-center gap-1 text-xs text-muted">
      {readAt && (
        <p>
          Read from Google <RelativeTime at={readAt} />
        </p>
      )}
      <ActionButton
        variant="ghost"
        size="sm"
        action={refreshAction.bind(null, project)}
        className="[&:has(svg+svg)>svg+svg]:hidden"
      >
        <RefreshCw className="size-3.5" />
        Refresh
      </ActionButton>
    </div>
  )
}

/** What a page from the cache lacks. */
export function Gaps({ pending, warnings }: Freshness): ReactNode {
  return (
    <>
      {pending.length > 0 && (
        <Notice tone="accent" role="status" title={`Reading ${counted(pending.length, 'project')} from Google`}>
          This page fills in by itself: {listed(pending, 'and', 4)}.
          <AutoRefresh everyMs={1000} />
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warn" title="Not everything could be read">
          <ProblemList problems={warnings.slice(0, MOST_WARNINGS).map(({ message }) => ({ message }))} />
        </Notice>
      )}
    </>
  )
}
