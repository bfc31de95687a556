import { CircleCheck } from 'lucide-react'
import type { Metadata } from 'next'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { ResourceLink } from '@/components/fleet/resource-link'
import { Rows } from '@/components/fleet/row'
import { EmptyState } from '@/components/ui/empty-state'
import { LinkProgress } from '@/components/ui/link-progress'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card, Panel } from '@/components/ui/panel'
import { LinkTabs } from '@/components/ui/tabs'
import { FINDING_TITLES } from '@/lib/common/finding'
import { groupBy } from '@/lib/common/group-by'
import { routes } from '@/lib/common/routes'
import { withCommas } from '@/lib/common/words'
import { listFindings } from '@/lib/services/findings'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { FindingRow } from '../_fleet/finding-row'
import { CacheAge, Gaps, IfAllRead, PATIENCE } from '../_fleet/freshness'
import { FailedPage } from '../_lib/failed-page'
import { readOnlyReason } from '../_lib/read-only'

export const metadata: Metadata = { title: 'Findings' }

const PAGE_SIZE = 50

export default async function FindingsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const [project, rule, dismissed, pageToken] = ['project', 'rule', 'dismissed', 'pageToken'].map((name) =>
    param(query, name),
  )
  const asked = { project, rule, dismissed: Boolean(dismissed), pageToken, pageSize: PAGE_SIZE, ...PATIENCE }
  const { value: page, failure } = await attempt(listFindings(runtime, actor, asked))
  if (failure) return <FailedPage title="Findings" failure={failure} />
  const choices = [
    { value: undefined, label: 'All', count: page.counts.reduce((sum, { count }) => sum + count, 0) },
    ...page.counts.map(({ rule: value, count }) => ({ value, label: FINDING_TITLES[value], count })),
  ]
  const tabs = [
    { label: 'Open', href: routes.findings({ project }), current: !dismissed },
    { label: 'Dismissed', href: routes.findings({ project, dismissed: 'true' }), current: Boolean(dismissed) },
  ]
  const none = dismissed ? (
    <EmptyState icon={<CircleCheck />} title="Nothing has been dismissed">
      A dismissed finding is kept here with its reason.
    </EmptyState>
  ) : (
    <IfAllRead freshness={page}>
      <EmptyState icon={<CircleCheck className="text-ok" />} title="No open findings">
        Every reading checks backups, patching, schedules, capacity and versions.
      </EmptyState>
    </IfAllRead>
  )
  return (
    <Page>
      <PageHeader
        title="Findings"
        description="Gaps, collisions and waste across the fleet. A fix opens as a preview, and changes nothing until you apply it."
        actions={<CacheAge readAt={page.readAt} project={project} />}
      />
      <Gaps {...page} />
      <LinkTabs label="State" tabs={tabs} />
      {page.items.length === 0 && page.counts.length === 0 ? (
        <Card>{none}</Card>
      ) : (
        <div className="grid items-start gap-5 lg:grid-cols-[16rem_minmax(0,1fr)]">
          <nav aria-label="Rules" className="flex gap-px max-lg:overflow-x-auto lg:sticky lg:top-4 lg:flex-col">
            {choices.map(({ value, label, count }) => (
              <Link
                key={label}
                href={routes.findings({ project, dismissed, rule: value })}
                prefetch={false}
                aria-current={value === rule ? 'true' : undefined}
                className="nav-item justify-between"
              >
                {label} <span className="text-xs font-normal text-muted tabular-nums">{withCommas(count)}</span>
                <LinkProgress />
              </Link>
            ))}
          </nav>
          <div className="flex min-w-0 flex-col gap-4">
            {page.items.length === 0 && <Card>{none}</Card>}
            {groupBy(page.items, (finding) => finding.rule).map(([first, ...others]) => (
              <Panel key={first.rule} title={FINDING_TITLES[first.rule]} flush>
                <Rows>
                  {[first, ...others].map((finding) => (
                    <FindingRow
                      key={finding.id}
                      finding={finding}
                      title={<ResourceLink id={finding.resource} />}
                      aside={[finding.project, /\/(?:zones|regions|locations)\/([^/]+)/.exec(finding.resource)?.[1]]
                        .filter(Boolean)
                        .join(' · ')}
                      readOnlyReason={readOnlyReason(actor)}
                    />
                  ))}
                </Rows>
              </Panel>
            ))}
            <Pager
              hrefOf={(token) => routes.findings({ project, rule, dismissed, pageToken: token })}
              pageToken={pageToken}
              nextPageToken={page.nextPageToken}
            />
          </div>
        </div>
      )}
    </Page>
  )
}
