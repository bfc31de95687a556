import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { StoredPlan } from '@/components/plan/stored-plan'
import { ReviewBadge } from '@/components/review/review-badge'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { Page, PageHeader } from '@/components/ui/page'
import { Time } from '@/components/ui/time'
import { toWire } from '@/lib/common/outcome'
import { summarisePlan } from '@/lib/common/plan-summary'
import { routes } from '@/lib/common/routes'
import { listed } from '@/lib/common/words'
import { getPlan } from '@/lib/services/plans'
import { getReview } from '@/lib/services/reviews'
import { attempt } from '../../../_lib/attempt'
import { requireSession } from '../../../_lib/session'
import { FailedPage } from '../../_lib/failed-page'
import { blockedReasonOf, ReviewPanel } from './review-panel'

export const metadata: Metadata = { title: 'Plan' }

export default async function PlanPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const crumbs = [{ label: 'Activity', href: routes.activity() }]
  const { id } = await params
  const { value, failure } = await attempt(Promise.all([getPlan(runtime, actor, id), getReview(runtime, actor, id)]))
  if (failure) return <FailedPage title="Plan" crumbs={crumbs} failure={failure} />
  const [plan, review] = value
  const projects = [...new Set(plan.changes.map((change) => change.project))]
  return (
    <Page narrow>
      <PageHeader
        title={summarisePlan(plan.changes)}
        crumbs={crumbs}
        status={plan.runId ? <Badge tone="accent">Has a run</Badge> : <ReviewBadge status={review.status} />}
        description={
          <>
            {projects.length > 0 && `In ${listed(projects, 'and', 3)} · `}Previewed by {plan.author} ·{' '}
            <Time at={plan.createdAt} />
          </>
        }
        actions={plan.runId && <ButtonLink href={routes.run(plan.runId)}>View run</ButtonLink>}
      />
      <StoredPlan
        plan={toWire(plan)}
        blockedReason={blockedReasonOf(review)}
        review={<ReviewPanel plan={plan} review={review} actor={actor} />}
      />
    </Page>
  )
}
