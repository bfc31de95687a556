'use server'

import { refresh } from 'next/cache'
import type { Outcome } from '@/lib/common/outcome'
import { approvePlan, commentOnPlan, overrideFreeze, rejectPlan, requestReview } from '@/lib/services/reviews'
import { attempt } from '../../../_lib/attempt'
import { requireSession } from '../../../_lib/session'

const SERVICES = {
  request: requestReview,
  comment: commentOnPlan,
  approve: approvePlan,
  reject: rejectPlan,
  override: overrideFreeze,
}

export type ReviewMove = keyof typeof SERVICES

export async function reviewAction(planId: string, move: ReviewMove, text: string): Promise<Outcome<void>> {
  const { runtime, actor } = await requireSession()
  const { failure } = await attempt(SERVICES[move](runtime, actor, planId, text))
  // Also after a refusal: finding the plan stale lets its review lapse.
  refresh()
  return failure ? { failure } : { value: undefined }
}
