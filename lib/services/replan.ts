import type { Actor } from '@/lib/common/actor'
import type { Plan } from '@/lib/common/plan'
import { manifestOfIntent } from '@/lib/engine/run/remainder'
import type { Runtime } from '@/lib/runtime'
import { createPlan, loadPlan } from './plans'

/** A new plan for what a stored one asked, against the cloud as it is now. */
export async function replan(runtime: Runtime, actor: Actor, planId: string): Promise<Plan> {
  const { intents, actions, asOf } = await loadPlan(runtime, actor, planId)
  return createPlan(runtime, actor, {
    resources: intents.map(manifestOfIntent),
    actions: actions.map(({ type, id, input }) => ({ ...input, type, id })),
    asOf,
  })
}
