import type { Metadata } from 'next'
import { notFound } from 'next/navigation'
import type { ReactNode } from 'react'
import { ResourceForm } from '@/components/form/resource-form'
import { Page, PageHeader } from '@/components/ui/page'
import { toWire } from '@/lib/common/outcome'
import { routes } from '@/lib/common/routes'
import { kindBySlug } from '@/lib/resources/registry'
import { param, type SearchParams } from '../../../_lib/search-params'
import { requireSession } from '../../../_lib/session'
import { BrokenLinkNotice } from '../../_lib/failed-page'
import { linkedSpec } from '../../_lib/resource-route'

interface Props {
  params: Promise<{ kind: string }>
  searchParams: Promise<SearchParams>
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const kind = kindBySlug((await params).kind)
  return { title: kind ? `New ${kind.label.toLowerCase()}` : 'No such page' }
}

export default async function CreatePage({ params, searchParams }: Props): Promise<ReactNode> {
  await requireSession()
  const kind = kindBySlug((await params).kind) ?? notFound()
  const query = await searchParams
  const [project, location, parent, name] = ['project', 'location', 'parent', 'name'].map((key) => param(query, key))
  const { spec, isBroken } = linkedSpec(param(query, 'spec'))
  return (
    <Page>
      <PageHeader
        title={`New ${kind.label.toLowerCase()}`}
        crumbs={[{ label: kind.plural, href: routes.list(kind, { project }) }]}
        description={kind.about}
      />
      {isBroken && <BrokenLinkNotice />}
      <ResourceForm start={toWire({ kind: kind.name, project, location, parent, name, spec })} />
    </Page>
  )
}
