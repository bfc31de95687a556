'use client'

import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { Page, PageHeader } from '@/components/ui/page'

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <Page narrow>
      <PageHeader title="This page failed" />
      <Notice
        tone="danger"
        title="Something went wrong in Plumbline"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Runs go on, and a form keeps its draft.{' '}
        {error.digest ? `The server's log has the details under ${error.digest}.` : error.message}
      </Notice>
    </Page>
  )
}
