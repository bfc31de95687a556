import type { ReactNode } from 'react'
import { RunTable } from '@/components/run/run-table'
import { ButtonLink } from '@/components/ui/button'
import { Panel } from '@/components/ui/panel'
import { routes } from '@/lib/common/routes'
import { listRuns } from '@/lib/services/runs'
import { attempt } from '../../_lib/attempt'
import { requireSession } from '../../_lib/session'
import { ReadFailure } from './failed-page'

export async function RecentRuns(filter: { project?: string; resource?: string }): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const { value, failure } = await attempt(listRuns(runtime, actor, { ...filter, pageSize: 5 }))
  if (failure) return <ReadFailure failure={failure} />
  const all = value.nextPageToken && (
    <ButtonLink size="sm" variant="ghost" href={routes.activity(filter)}>
      All runs
    </ButtonLink>
  )
  return (
    <Panel title="Recent runs" actions={all} flush>
      {value.items.length > 0 ? (
        <RunTable runs={value.items} />
      ) : (
        <p className="p-4 text-muted">Nothing has been applied here through Plumbline yet.</p>
      )}
    </Panel>
  )
}
