'use server'

import { attemptId } from '@/app/_lib/attempt'
import { requireSession } from '@/app/_lib/session'
import type { Outcome } from '@/lib/common/outcome'
import { planAttachments } from '@/lib/services/policy-attachments'

export async function planAttachingAction(id: string, attach: string[]): Promise<Outcome<string>> {
  const { runtime, actor } = await requireSession()
  return attemptId(planAttachments(runtime, actor, id, { attach }))
}

export async function planDetachingAction(id: string, detach: string[]): Promise<Outcome<string>> {
  const { runtime, actor } = await requireSession()
  return attemptId(planAttachments(runtime, actor, id, { detach }))
}
