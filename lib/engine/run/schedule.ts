import pLimit, { type LimitFunction } from 'p-limit'
import { CHANGES_AT_ONCE } from '@/lib/gcp/lanes'
import { queueForLocks } from '@/lib/store/locks'
import { abandon, outcomeOf, runChange, type Outcome, type PlacedChange } from './change'
import type { RunContext } from './context'
import { runErrorOf } from './failures'
import { Turnstile } from './turnstile'

/** The changes that have calls: all, or those of one stage. */
export function placeChanges({ plan }: RunContext, stage?: string): PlacedChange[] {
  let next = 0
  return plan.changes
    .filter(({ calls }) => calls.length > 0)
    .map((change) => ({ change, start: (next += change.calls.length) - change.calls.length }))
    .filter(({ change }) => stage === undefined || change.stage === stage)
}

/** Puts the run in the queues of these changes' resources, with the journal's next write. */
export function queueFor({ store, journal }: RunContext, changes: readonly PlacedChange[]): void {
  const locks = new Set(changes.flatMap(({ change }) => change.lock ?? []))
  journal.alongside(() => queueForLocks(store, journal.lease.id, [...locks]))
}

/** Waits for the runs ahead to let go of the change's resource. False if that took too long for a scheduled run. */
async function awaitTurn(run: RunContext, turnstile: Turnstile, { change, start }: PlacedChange): Promise<boolean> {
  const { journal, checkpoint } = run
  const { lock } = change
  const { status, waitingFor } = journal.step(start)
  // The journal remembers a wait that ended while no replica had the run.
  const isKeptWaiting = lock && (turnstile.isHeld(lock) || (status === 'pending' && waitingFor))
  if (!isKeptWaiting) return true
  const holder = await turnstile.enter(lock, checkpoint.noteWait(lock), (ahead) =>
    journal.updateStep(start, { waitingFor: `run ${ahead} to finish with ${lock}` }),
  )
  if (!holder) return true
  const error = runErrorOf(checkpoint.missed(`run ${holder} still holds ${lock}`))
  journal.updateStep(start, { status: 'failed', error, waitingFor: undefined, endedAt: new Date().toISOString() })
  return false
}

/** Runs each change as soon as those that it depends on have succeeded and its resource is free. */
export async function runChanges(
  run: RunContext,
  changes: readonly PlacedChange[],
  atOnce: number = Infinity,
): Promise<void> {
  const { journal, checkpoint } = run
  const turnstile = await Turnstile.open(run)
  const outcomes = new Map<string, Promise<Outcome>>()
  const lastUnderLock = new Map<string, Promise<Outcome>>()
  const limits = new Map<string, LimitFunction>()

  const slots = pLimit(atOnce)

  function inSlot(placed: PlacedChange): Promise<Outcome> {
    const { project, lock, id } = placed.change
    const limit = limits.get(project) ?? pLimit(CHANGES_AT_ONCE)
    limits.set(project, limit)
    // A slot can take hours to come free, so freezes and access are judged again.
    if (slots.activeCount + slots.pendingCount >= atOnce) checkpoint.noteWait(lock ?? id)
    return slots(() =>
      limit(() => {
        journal.halted.throwIfAborted()
        return runChange(run, placed)
      }),
    )
  }

  async function whenReady(placed: PlacedChange, before: Promise<Outcome> | undefined): Promise<Outcome> {
    const { change, start } = placed
    // What was under way at a crash gets its slot back before anything else can take it.
    if (atOnce < Infinity && journal.step(start).status !== 'pending' && !outcomeOf(run, placed)) return inSlot(placed)
    const needs = change.dependsOn.flatMap((id) => outcomes.get(id) ?? [])
    const [needed] = await Promise.all([Promise.all(needs), before])
    const recorded = outcomeOf(run, placed)
    if (recorded) return recorded
    if (needed.includes('failed') || needed.includes('skipped')) return abandon(run, placed, 'skipped')
    if (needed.includes('cancelled')) return abandon(run, placed, 'cancelled')
    if (!(await awaitTurn(run, turnstile, placed))) {
      abandon(run, placed, 'skipped')
      return 'failed'
    }
    return inSlot(placed)
  }

  for (const placed of changes) {
    const { id, lock } = placed.change
    const outcome = whenReady(placed, lock ? lastUnderLock.get(lock) : undefined)
    outcomes.set(id, outcome)
    if (lock) lastUnderLock.set(lock, outcome)
  }
  const releases = [...lastUnderLock].map(([lock, last]) => last.then(() => journal.releaseLock(lock)))
  await Promise.all([...outcomes.values(), ...releases])
}
