import type { Actor } from '@/lib/common/actor'
import type { Plan } from '@/lib/common/plan'
import { inputOf } from '@/lib/engine/plan/input-of'
import type { Runtime } from '@/lib/runtime'
import { loadPlan, planInput } from './plans'

/** A new plan for what a stored one asked, against the cloud as it is now. */
export async function replan(runtime: Runtime, actor: Actor, planId: string): Promise<Plan> {
  return planInput(runtime, actor, inputOf(await loadPlan(runtime, actor, planId)))
}
