import type { Actor } from '@/lib/common/actor'
import { assertPlanFresh } from '@/lib/engine/recheck'
import type { StoredPlan } from '@/lib/records/plan'
import type { Runtime } from '@/lib/runtime'
import { findPlanBytes } from '@/lib/store/plans'
import { FEW_RESOURCES } from './preview-size'

/** Throws `stale` unless planning again gives the same plan. A large one is planned in a worker. */
export async function assertFresh(
  { store, gcp, workers }: Pick<Runtime, 'store' | 'gcp' | 'workers'>,
  { email }: Actor,
  plan: StoredPlan,
): Promise<void> {
  const bytes = plan.changes.length > FEW_RESOURCES && (await findPlanBytes(store, plan.id))
  if (bytes) await workers.run('assertFresh', bytes, { person: email })
  else await assertPlanFresh(gcp.actingFor(email), plan)
}
