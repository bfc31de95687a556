import { Plus } from 'lucide-react'
import type { Metadata } from 'next'
import { notFound } from 'next/navigation'
import { Suspense, type ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { ProblemList } from '@/components/ui/failure'
import { Notice } from '@/components/ui/notice'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card } from '@/components/ui/panel'
import { SkeletonRows } from '@/components/ui/skeleton'
import { routes } from '@/lib/common/routes'
import type { Kind } from '@/lib/resources/model/kind'
import { kindBySlug } from '@/lib/resources/registry'
import { listResources } from '@/lib/services/resource-list'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { ReadFailure } from '../_lib/failed-page'
import { readOnlyReason } from '../_lib/read-only'
import { kindIcon } from '../_shell/navigation'
import { ResourceTable } from './resource-table'

interface Props {
  params: Promise<{ kind: string }>
  searchParams: Promise<SearchParams>
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: kindBySlug((await params).kind)?.plural }
}

async function Resources({
  kind,
  project,
  pageToken,
}: {
  kind: Kind
  project?: string
  pageToken?: string
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const { value, failure } = await attempt(listResources(runtime, actor, { kind: kind.name, project, pageToken }))
  if (failure) return <ReadFailure failure={failure} />
  const { items, warnings, nextPageToken } = value
  return (
    <>
      {warnings.length > 0 && (
        <Notice tone="warn" title="This list may be incomplete">
          <ProblemList problems={warnings} />
        </Notice>
      )}
      <Card>
        {items.length > 0 ? (
          <ResourceTable kind={kind} items={items} showsProject={!project} />
        ) : (
          <EmptyState
            icon={kindIcon(kind)}
            title={`No ${kind.plural.toLowerCase()} were found${project ? ` in ${project}` : ''}`}
          >
            Those made elsewhere appear here too, with no import.
          </EmptyState>
        )}
      </Card>
      <Pager
        hrefOf={(token) => routes.list(kind, { project, pageToken: token })}
        pageToken={pageToken}
        nextPageToken={nextPageToken}
      />
    </>
  )
}

export default async function ListPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { actor } = await requireSession()
  const kind = kindBySlug((await params).kind) ?? notFound()
  const query = await searchParams
  const [project, pageToken] = [param(query, 'project'), param(query, 'pageToken')]
  const create = (
    <ButtonLink variant="primary" href={routes.create(kind, { project })} disabledReason={readOnlyReason(actor)}>
      <Plus />
      New {kind.label.toLowerCase()}
    </ButtonLink>
  )
  return (
    <Page>
      <PageHeader title={kind.plural} description={kind.about} actions={create} />
      <Suspense key={`${project} ${pageToken}`} fallback={<SkeletonRows />}>
        <Resources kind={kind} project={project} pageToken={pageToken} />
      </Suspense>
    </Page>
  )
}
