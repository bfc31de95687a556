import { Activity } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { RunTable } from '@/components/run/run-table'
import { EmptyState } from '@/components/ui/empty-state'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card } from '@/components/ui/panel'
import { statusInWords } from '@/components/ui/status'
import { LinkTabs } from '@/components/ui/tabs'
import { routes } from '@/lib/common/routes'
import type { RunStatus } from '@/lib/common/run'
import { listRuns } from '@/lib/services/runs'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { ReadFailure } from '../_lib/failed-page'

export const metadata: Metadata = { title: 'Activity' }

const STATUSES: RunStatus[] = ['running', 'queued', 'failed', 'succeeded', 'cancelled']

export default async function ActivityPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const status = STATUSES.find((candidate) => candidate === param(query, 'status'))
  const filter = { project: param(query, 'project'), resource: param(query, 'resource'), status }
  const pageToken = param(query, 'pageToken')
  const { value, failure } = await attempt(listRuns(runtime, actor, { ...filter, pageToken, pageSize: 50 }))
  const tabs = [undefined, ...STATUSES].map((tab) => ({
    label: statusInWords(tab ?? 'all'),
    href: routes.activity({ ...filter, status: tab }),
    current: tab === status,
  }))
  return (
    <Page>
      <PageHeader
        title="Activity"
        description={`Every plan that was applied${filter.resource ? ` to ${filter.resource}` : ''}, newest first.`}
      />
      <LinkTabs label="Status" tabs={tabs} />
      {failure ? (
        <ReadFailure failure={failure} />
      ) : (
        <Card>
          {value.items.length > 0 ? (
            <RunTable runs={value.items} />
          ) : (
            <EmptyState
              icon={<Activity />}
              title={`No ${status ?? ''} runs${filter.project ? ` in ${filter.project}` : ''}`}
            >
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
