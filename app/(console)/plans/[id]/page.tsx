import { ArrowDown } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { PlanCaption } from '@/components/plan/plan-caption'
import { StoredPlan } from '@/components/plan/stored-plan'
import { wordedPlan } from '@/components/plan/worded-plan'
import { ReviewBadge } from '@/components/review/review-badge'
import { RunStatus } from '@/components/run/run-status'
import { ButtonAnchor, ButtonLink } from '@/components/ui/button'
import { Page, PageHeader } from '@/components/ui/page'
import { Time } from '@/components/ui/time'
import { toWire } from '@/lib/common/outcome'
import { planHeading } from '@/lib/common/plan-summary'
import { routes } from '@/lib/common/routes'
import { listed } from '@/lib/common/words'
import { getPlanTitle } from '@/lib/services/plans'
import { getPlanWithReview } from '@/lib/services/reviews'
import { getRun } from '@/lib/services/runs'
import { attempt } from '../../../_lib/attempt'
import { requireSession } from '../../../_lib/session'
import { FailedPage } from '../../_lib/failed-page'
import { overrideAction } from './actions'
import { blockedReasonOf, ReviewPanel } from './review-panel'
import { StageButton } from './stage-button'

interface Props {
  params: Promise<{ id: string }>
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { runtime, actor } = await requireSession()
  const { value } = await attempt(getPlanTitle(runtime, actor, (await params).id))
  return { title: value ? `Plan: ${value}` : 'Plan' }
}

export default async function PlanPage({ params }: Props): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const { value, failure } = await attempt(getPlanWithReview(runtime, actor, (await params).id))
  const crumbs = [
    value?.review.status
      ? { label: 'Reviews', href: routes.reviews() }
      : { label: 'Activity', href: routes.activity() },
  ]
  if (failure) return <FailedPage title="Plan" crumbs={crumbs} failure={failure} />
  const { plan, review } = value
  const run = plan.runId && (await attempt(getRun(runtime, actor, plan.runId))).value
  const projects = [...new Set(plan.changes.map((change) => change.project))]
  const stages = plan.stages?.map(({ soakSeconds, ...stage }) => stage) ?? []
  const pending = plan.changes.filter(({ action }) => action !== 'none').length
  const canStage = stages.length > 0 || pending > 1
  const { title, ...caption } = planHeading(plan)
  const freezing = { freezes: review.freezes, override: overrideAction.bind(null, plan.id) }
  return (
    <Page narrow={Boolean(plan.runId)}>
      <PageHeader
        title={title}
        crumbs={crumbs}
        status={run ? <RunStatus run={run} /> : <ReviewBadge status={review.status} />}
        description={
          <>
            <PlanCaption {...caption} />
            {projects.length > 0 && `In ${listed(projects, 'and', 3)} · `}Previewed by {plan.author} ·{' '}
            <Time at={plan.createdAt} />
          </>
        }
        actions={
          plan.runId ? (
            <ButtonLink href={routes.run(plan.runId)}>View run</ButtonLink>
          ) : (
            <>
              {canStage && <StageButton key={plan.id} planId={plan.id} stages={stages} />}
              {pending > 0 && (
                <ButtonAnchor href="#decide" className="xl:hidden">
                  <ArrowDown />
                  Go to the decision
                </ButtonAnchor>
              )}
            </>
          )
        }
      />
      <StoredPlan
        key={plan.id}
        plan={toWire(wordedPlan(plan))}
        blockedReason={blockedReasonOf(review)}
        freezing={freezing}
        review={
          <ReviewPanel
            freezing={freezing}
            plan={plan}
            review={review}
            actor={actor}
            stages={run ? run.stages : undefined}
          />
        }
      />
    </Page>
  )
}
