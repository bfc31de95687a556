import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { FilesForm } from '@/components/files/files-form'
import { Page, PageHeader } from '@/components/ui/page'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'

export const metadata: Metadata = { title: 'Preview files' }

export default async function FilesPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  await requireSession()
  return (
    <Page>
      <PageHeader
        title="Preview files"
        description="Manifests in YAML or JSON, or the Terraform that you have, against the cloud as it is. No state file is needed."
      />
      <FilesForm project={param(await searchParams, 'project')} />
    </Page>
  )
}
