import { FileUp } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { routes } from '@/lib/common/routes'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { ResourceList } from '../_fleet/resource-list'

export const metadata: Metadata = { title: 'All resources' }

export default async function ResourcesPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  await requireSession()
  const query = await searchParams
  const fromFiles = (
    <ButtonLink href={routes.files({ project: param(query, 'project') })}>
      <FileUp />
      Preview files
    </ButtonLink>
  )
  return <ResourceList searchParams={query} action={fromFiles} />
}
