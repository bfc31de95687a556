import type { Actor } from '@/lib/common/actor'
import { AppError, isAppError } from '@/lib/common/errors'
import type { Plan } from '@/lib/common/plan'
import { hasEnded } from '@/lib/common/run'
import { readLive } from '@/lib/engine/plan/look-up'
import { outcomesOf } from '@/lib/inventory/drift/outcomes'
import { manifestFor } from '@/lib/inventory/manifests'
import { reversalOf, withoutRefused, type Reversal } from '@/lib/inventory/revert'
import type { Runtime } from '@/lib/runtime'
import { readJournal } from '@/lib/store/runs'
import { cloudFor } from './cloud'
import { loadPlan, planInput } from './plans'
import { loadRun } from './runs'

/** Previews undoing all that a run did, also one that failed part of the way. Its warnings say what can't come back. */
export async function planRevert(runtime: Runtime, actor: Actor, runId: string): Promise<Plan> {
  const run = await loadRun(runtime, actor, runId, 'operator')
  if (!hasEnded(run.status)) throw new AppError('conflict', 'The run is still going. Wait for its end, or cancel it.')
  const original = await loadPlan(runtime, actor, run.planId)
  const outcomes = outcomesOf(original, await readJournal(runtime.store, run.id)).filter(({ done }) => done !== 'not')
  const cloud = cloudFor(runtime, actor)
  const edited = outcomes.filter(({ change }) => change.live)
  const lives = await Promise.all(edited.map(({ change }) => readLive(cloud, change.ref)))
  const reversal = reversalOf(
    outcomes,
    new Map(lives.flatMap((live) => (live ? [[live.ref.id, live.spec] as const] : []))),
  )
  if (outcomes.length === 0)
    reversal.warnings.push({ message: 'Google took no call of this run, so there is nothing to undo.' })

  const plan = ({ undos, warnings }: Reversal): Promise<Plan> => {
    const manifests = undos.map(({ ref, spec, detaches }) => ({
      manifest: manifestFor(ref, spec),
      hints: detaches && { detaches },
    }))
    return planInput(runtime, actor, { manifests, warnings, projects: original.projects })
  }
  try {
    return await plan(reversal)
  } catch (error) {
    const lesser = isAppError(error) && error.problems && withoutRefused(reversal, error.problems)
    if (!lesser) throw error
    // The first refusal names the real obstacle.
    return plan(lesser).catch(() => Promise.reject(error))
  }
}
