import type { JsonObject } from '@/lib/common/json'
import type { PlanRequest } from '@/lib/common/plan'
import { addressOf } from '@/lib/resources/model/ref'
import { kindNamed } from '@/lib/resources/registry'
import type { Intent, PlanBody, PlannedChange } from '../planned'
import { replacingDeleteIndex } from './active-step'
import type { JournalStep } from './journal-step'

export function manifestOfIntent({ ref, wanted, timeoutsMs }: Intent): JsonObject {
  const timeouts = Object.entries(timeoutsMs ?? {}).map(([action, ms]) => [action, `${ms}ms`] as const)
  return {
    ...addressOf(kindNamed(ref.kind).identity, ref),
    ...(wanted ? { spec: wanted } : { absent: true }),
    ...(timeouts.length > 0 && { timeouts: Object.fromEntries(timeouts) }),
  }
}

/** Once a replacement's delete has gone out, the plan alone knows the settings that the manifest didn't name. */
function intentLeft(change: PlannedChange, intent: Intent, steps: readonly JournalStep[]): Intent {
  return steps[replacingDeleteIndex(change)]?.dispatch ? { ...intent, wanted: change.target } : intent
}

/** A request for what a run left undone. An action that Google may have started is not asked for again. */
export function remainderOf(
  plan: PlanBody,
  journal: readonly JournalStep[],
): Required<Pick<PlanRequest, 'resources' | 'actions'>> {
  const intents = new Map<string, Intent>()
  const actions: JsonObject[] = []
  let next = 0
  for (const change of plan.changes) {
    const steps = journal.slice(next, (next += change.calls.length))
    if (steps.every(({ status }) => status === 'succeeded')) continue
    if ('intent' in change.source) {
      intents.set(change.id, intentLeft(change, change.source.intent, steps))
    } else if (!steps.some(({ dispatch }) => dispatch)) {
      const { type, id, input } = change.source.action
      actions.push({ ...input, type, id })
    }
  }
  // What came from another resource's manifest, like a pool from its cluster's list, comes from there again.
  const named = new Set(plan.intents.map(({ ref }) => ref.id))
  const comesFromParent = (id: string): boolean => !named.has(id) && intents.has(id.split('/').slice(0, -2).join('/'))
  const resources = [...intents].flatMap(([id, intent]) => (comesFromParent(id) ? [] : [manifestOfIntent(intent)]))
  return { resources, actions }
}
