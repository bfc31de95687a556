import type { ReactNode } from 'react'
import { Page, PageHeader, type Crumb } from '@/components/ui/page'
import { Status } from '@/components/ui/status'
import type { Failure } from '@/lib/common/outcome'
import { attempt } from '../../_lib/attempt'
import { ReadFailure } from '../_lib/failed-page'
import { DriftPanel, trackedOnce } from './attention'
import { History } from './history'

interface MissingResourceProps {
  id: string
  title: string
  crumbs: Crumb[]
  failure: Failure
}

/** The page of a resource that Google doesn't have. Its history stays, and it may be one to restore. */
export async function MissingResource({ id, failure, ...header }: MissingResourceProps): Promise<ReactNode> {
  const { value: tracked } = await attempt(trackedOnce(id, undefined))
  return (
    <Page>
      <PageHeader {...header} status={tracked?.deleted && <Status state="failed" word="DELETED" />} />
      {tracked?.deleted ? <DriftPanel tracked={tracked} /> : <ReadFailure failure={failure} />}
      <History id={id} />
    </Page>
  )
}
