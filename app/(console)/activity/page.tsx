import { Activity } from 'lucide-react'
import type { Metadata } from 'next'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { ResourceLink } from '@/components/fleet/resource-link'
import { RunTable } from '@/components/run/run-table'
import { EmptyState } from '@/components/ui/empty-state'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card } from '@/components/ui/panel'
import { statusInWords } from '@/components/ui/status'
import { LinkTabs } from '@/components/ui/tabs'
import { routes } from '@/lib/common/routes'
import type { RunStatus } from '@/lib/common/run'
import { FAILURE_LASTS } from '@/lib/services/overview'
import { listRuns } from '@/lib/services/runs'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { ReadFailure } from '../_lib/failed-page'

export const metadata: Metadata = { title: 'Activity' }

const STATUSES: RunStatus[] = ['running', 'queued', 'failed', 'succeeded', 'cancelled']

function recentSince(): Date {
  return new Date(Date.now() - FAILURE_LASTS)
}

/** A filter that came with a link, and the way out of it. */
function Narrowed({ wider, children }: { wider: string; children: ReactNode }): ReactNode {
  return (
    <p className="wrap-anywhere text-muted">
      {children}{' '}
      <Link href={wider} className="link">
        Show the others too
      </Link>
    </p>
  )
}

export default async function ActivityPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const status = STATUSES.find((candidate) => candidate === param(query, 'status'))
  const [project, resource] = [param(query, 'project'), param(query, 'resource')]
  const unresolved = status === 'failed' ? param(query, 'unresolved') : undefined
  const filter = { project, resource, status, unresolved }
  const pageToken = param(query, 'pageToken')
  const { value, failure } = await attempt(
    listRuns(runtime, actor, {
      project,
      resource,
      status,
      unresolvedSince: unresolved ? recentSince() : undefined,
      pageToken,
      pageSize: 50,
    }),
  )
  const tabs = [undefined, ...STATUSES].map((tab) => ({
    label: statusInWords(tab ?? 'all'),
    href: routes.activity({ project, resource, status: tab }),
    current: tab === status,
  }))
  return (
    <Page>
      <PageHeader title="Activity" description="Every plan that was applied, newest first." />
      <LinkTabs label="Status" tabs={tabs} />
      {resource && (
        <Narrowed wider={routes.activity({ ...filter, resource: undefined })}>
          Only runs that touch <ResourceLink id={resource} />.
        </Narrowed>
      )}
      {unresolved && (
        <Narrowed wider={routes.activity({ ...filter, unresolved: undefined })}>
          Only those of the last week that no later run has put right.
        </Narrowed>
      )}
      {failure ? (
        <ReadFailure failure={failure} />
      ) : (
        <Card>
          {value.items.length > 0 ? (
            <RunTable runs={value.items} />
          ) : (
            <EmptyState icon={<Activity />} title={`No ${status ?? ''} runs${project ? ` in ${project}` : ''}`}>
              A run starts when someone applies a preview, here, from the CLI or through the API.
            </EmptyState>
          )}
        </Card>
      )}
      <Pager
        hrefOf={(token) => routes.activity({ ...filter, pageToken: token })}
        pageToken={pageToken}
        nextPageToken={value?.nextPageToken}
      />
    </Page>
  )
}
