import type { ActionIntent, Intent, PlanBody, PlannedChange } from '../planned'
import { replacingDeleteIndex } from './active-step'
import type { JournalStep } from './journal-step'

/** Once a replacement's delete has gone out, the plan alone knows the settings that the manifest didn't name. */
function intentLeft(change: PlannedChange, intent: Intent, steps: readonly JournalStep[]): Intent {
  return steps[replacingDeleteIndex(change)]?.dispatch ? { ...intent, wanted: change.target, hints: undefined } : intent
}

/** What a run left undone. An action that Google may have started is not asked for again. */
export function remainderOf(plan: PlanBody, journal: readonly JournalStep[]): Pick<PlanBody, 'intents' | 'actions'> {
  const intents = new Map<string, Intent>()
  const actions: ActionIntent[] = []
  let next = 0
  for (const change of plan.changes) {
    const steps = journal.slice(next, (next += change.calls.length))
    if (steps.every(({ status }) => status === 'succeeded')) continue
    if ('intent' in change.source) {
      intents.set(change.id, intentLeft(change, change.source.intent, steps))
    } else if (!steps.some(({ dispatch }) => dispatch)) {
      actions.push(change.source.action)
    }
  }
  // What came from another resource's manifest, like a pool from its cluster's list, comes from there again.
  const named = new Set(plan.intents.map(({ ref }) => ref.id))
  const comesFromParent = (id: string): boolean => !named.has(id) && intents.has(id.split('/').slice(0, -2).join('/'))
  return { intents: [...intents.values()].filter(({ ref }) => !comesFromParent(ref.id)), actions }
}
