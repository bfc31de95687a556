import { HardDrive } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { ResourceLink } from '@/components/fleet/resource-link'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card } from '@/components/ui/panel'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { LinkTabs } from '@/components/ui/tabs'
import { routes } from '@/lib/common/routes'
import { withCommas } from '@/lib/common/words'
import { segmentAfter } from '@/lib/resources/model/ref'
import { listDisks } from '@/lib/services/surroundings'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { CacheAge, Gaps, IfAllRead, PATIENCE } from '../_fleet/freshness'
import { FailedPage } from '../_lib/failed-page'

export const metadata: Metadata = { title: 'Snapshot coverage' }

export default async function DisksPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const [project, covered, pageToken] = ['project', 'covered', 'pageToken'].map((name) => param(query, name))
  const header = { title: 'Snapshot coverage', crumbs: [{ label: 'Home', href: routes.home({ project }) }] }
  const asked = { project, covered: Boolean(covered), pageToken, pageSize: 100, ...PATIENCE }
  const { value: page, failure } = await attempt(listDisks(runtime, actor, asked))
  if (failure) return <FailedPage {...header} failure={failure} />
  const tabs = [
    { label: 'Without snapshots', href: routes.disks({ project }), current: !covered },
    { label: 'With snapshots', href: routes.disks({ project, covered: 'true' }), current: Boolean(covered) },
  ]
  const actions = (
    <>
      <CacheAge readAt={page.readAt} project={project} />
      {!covered && page.items.length > 0 && (
        <ButtonLink href={routes.findings({ project, rule: 'disk-without-snapshots' })}>Fix the gaps</ButtonLink>
      )}
    </>
  )
  const head = (
    <>
      <Th>Disk</Th>
      <Th className="max-sm:hidden">Project</Th>
      <Th className="max-sm:hidden">Location</Th>
      <Th className="text-right max-sm:hidden">Size</Th>
      {covered && <Th>Schedules</Th>}
    </>
  )
  return (
    <Page>
      <PageHeader
        {...header}
        description="Every disk but those of GKE's nodes, by whether a schedule snapshots it."
        actions={actions}
      />
      <Gaps {...page} />
      <LinkTabs label="Coverage" tabs={tabs} />
      <Card>
        {page.items.length === 0 ? (
          <IfAllRead freshness={page}>
            <EmptyState
              icon={<HardDrive />}
              title={covered ? 'No disk has a snapshot schedule' : 'No disk is without snapshots'}
            >
              {covered && 'Make a resource policy with a snapshot schedule, and attach it to disks.'}
            </EmptyState>
          </IfAllRead>
        ) : (
          <Table label="Disks" head={head}>
            {page.items.map(({ id, name, location, sizeGb, schedules }) => (
              <Tr key={id}>
                <Td className="font-medium wrap-anywhere">
                  {name}
                  <span className="block text-xs font-normal text-muted sm:hidden">
                    {segmentAfter(id, 'projects')} · {location}
                  </span>
                </Td>
                <Td className="text-muted max-sm:hidden">{segmentAfter(id, 'projects')}</Td>
                <Td className="text-muted max-sm:hidden">{location}</Td>
                <Td className="text-right whitespace-nowrap text-muted tabular-nums max-sm:hidden">
                  {withCommas(sizeGb)} GB
                </Td>
                {covered && (
                  <Td>
                    <span className="flex flex-wrap gap-x-3">
                      {schedules.map((schedule) => (
                        <ResourceLink key={schedule} id={schedule} />
                      ))}
                    </span>
                  </Td>
                )}
              </Tr>
            ))}
          </Table>
        )}
      </Card>
      <Pager
        hrefOf={(token) => routes.disks({ project, covered, pageToken: token })}
        pageToken={pageToken}
        nextPageToken={page.nextPageToken}
      />
    </Page>
  )
}
