import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { DeletePreview } from '@/components/plan/delete-preview'
import { Page, PageHeader } from '@/components/ui/page'
import { requireSession } from '../../../_lib/session'
import { crumbsThrough, placeInWords, resourceAt } from '../../_lib/resource-route'

interface Props {
  params: Promise<{ id: string[] }>
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Delete ${(await params).id.at(-1)}` }
}

export default async function DeletePage({ params }: Props): Promise<ReactNode> {
  await requireSession()
  const { ref, kind } = resourceAt((await params).id)
  return (
    <Page narrow>
      <PageHeader
        title={`Delete ${ref.name}`}
        crumbs={crumbsThrough(kind, ref)}
        description={`${kind.label} in ${placeInWords(ref)}`}
      />
      <DeletePreview of={ref} />
    </Page>
  )
}
