import { Undo2 } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { PlanButton } from '@/components/plan/plan-button'
import { RunView } from '@/components/run/run-view'
import { Page } from '@/components/ui/page'
import { routes } from '@/lib/common/routes'
import { refFromId } from '@/lib/resources/registry'
import { getPlan } from '@/lib/services/plans'
import { getRun } from '@/lib/services/runs'
import { attempt } from '../../../_lib/attempt'
import { requireSession } from '../../../_lib/session'
import { revertAction } from '../../_fleet/actions'
import { FailedPage } from '../../_lib/failed-page'

export const metadata: Metadata = { title: 'Run' }

export default async function RunPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const { value, failure } = await attempt(
    getRun(runtime, actor, (await params).id).then(async (run) => ({
      run,
      plan: await getPlan(runtime, actor, run.planId),
    })),
  )
  if (failure)
    return <FailedPage title="Run" crumbs={[{ label: 'Activity', href: routes.activity() }]} failure={failure} />
  const { run, plan } = value
  const headings = plan.changes
    .filter((change) => change.calls.length > 0)
    .map(({ id, kind, name, action }) => ({ id, kind, name, action, hasPage: refFromId(id) !== undefined }))
  const canRevert = headings.some(({ action }) => action !== 'run')
  const revert = (
    <PlanButton makePlan={revertAction.bind(null, run.id)}>
      <Undo2 />
      Revert
    </PlanButton>
  )
  return (
    <Page narrow>
      <RunView key={run.id} initial={run} headings={headings} endedActions={canRevert && revert} />
    </Page>
  )
}
