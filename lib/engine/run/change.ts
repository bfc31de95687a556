import { isAppError, type RunError } from '@/lib/common/errors'
import type { StepStatus } from '@/lib/common/run'
import { named } from '@/lib/common/words'
import type { PlannedChange } from '@/lib/records/plan'
import { isFlagSet, verifyChange, type ReadBack } from '../recheck'
import { ActiveStep, replacingDeleteIndex } from './active-step'
import type { RunContext } from './context'
import { noteWhatIsLeft } from './evidence'
import { errorOfMishap, runErrorOf, StepCancelled, StepFailure } from './failures'
import { follow } from './follow'
import { Patience, patiently } from './patience'
import { recover } from './recover'
import { send } from './send'

export type Outcome = Exclude<StepStatus, 'pending' | 'running'>

/** A change, and the position of its first step in the journal. */
export interface PlacedChange {
  change: PlannedChange
  start: number
}

const LONGEST_TIMER_MS = 2 ** 31 - 1

/** How the change ended, if it has. */
export function outcomeOf({ journal }: RunContext, { change, start }: PlacedChange): Outcome | undefined {
  const status = journal.steps
    .slice(start, start + change.calls.length)
    .find((step) => step.status !== 'succeeded')?.status
  return status === 'pending' || status === 'running' ? undefined : (status ?? 'succeeded')
}

/** Ends the steps that were never started. */
export function abandon({ journal }: RunContext, { change, start }: PlacedChange, status: Outcome): Outcome {
  for (let position = start; position < start + change.calls.length; position++) {
    if (journal.step(position).status === 'pending') journal.updateStep(position, { status, waitingFor: undefined })
  }
  return status
}

/** Takes a call from wherever the journal left it to its end. */
async function carryOut(step: ActiveStep): Promise<void> {
  // A change that hasn't begun can give up at no cost. One that has is worth its whole timeout.
  const patience = new Patience(step, step.isFirst ? step.run.timing.outageMs : Infinity)
  for (let { dispatch } = step.state; dispatch?.stage !== 'done' && !step.state.needless; { dispatch } = step.state) {
    try {
      if (!dispatch) await send(step)
      else if (dispatch.stage === 'sending') await recover(step, dispatch)
      else await follow(step, dispatch.operation)
    } catch (error) {
      await patience.waitOut(error)
    }
  }
  const { dispatch } = step.state
  if (dispatch?.stage === 'done' && dispatch.mishap) throw errorOfMishap(dispatch.mishap)
}

async function readBack(step: ActiveStep): Promise<void> {
  const { run, change } = step
  const read = (): Promise<ReadBack> => patiently(step, () => verifyChange(run.gcp, run.plan, change))
  let found = await read()
  for (const pauseMs of run.timing.rereadMs) {
    if (!found.fault) break
    step.update({ waitingFor: 'the resource to read back as planned' })
    await step.pause(pauseMs)
    found = await read()
  }
  const { keeps } = step.call
  if (keeps && step.state.hadFlag && !(await patiently(step, () => isFlagSet(run.gcp, change, keeps.path))))
    throw new StepFailure('verification_failed', `Google accepted the calls, but ${change.id} ${keeps.otherwise}`)
  if (found.fault) throw new StepFailure('verification_failed', found.fault)
  step.update({ verified: true, left: { incarnation: found.incarnation, showsCall: true } })
}

function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError'
}

function durationInWords(ms: number): string {
  return ms >= 60_000 && ms % 60_000 === 0 ? `${ms / 60_000}m` : `${ms / 1000}s`
}

/** The error, with what a person needs to know about the state that it leaves. */
function explain(step: ActiveStep, cause: unknown, timedOut: boolean): RunError {
  const { change, call } = step
  const { dispatch, operation, waitingFor } = step.state
  const waiting = waitingFor ? `, while waiting for ${waitingFor}` : ''
  const late = `${change.id} was not done within its timeout of ${durationInWords(change.timeoutMs)}${waiting}.`
  const { code, message } = runErrorOf(timedOut ? new StepFailure('timeout', late) : cause)
  const deleteIndex = replacingDeleteIndex(change)
  const notes = [
    dispatch?.stage === 'sending' && 'Google may have carried out the call all the same; a new preview will show.',
    dispatch?.stage === 'following' && `Google goes on with ${operation}.`,
    deleteIndex >= 0 &&
      change.calls.indexOf(call) > deleteIndex &&
      `The old ${named(change.name)} has been deleted. This run keeps its settings: preview the rest to finish replacing it.`,
  ]
  return { code, message: [message, ...notes].filter(Boolean).join(' ') }
}

function finish(step: ActiveStep, status: Outcome, error?: RunError): void {
  const progress = status === 'succeeded' ? 100 : step.state.progress
  step.update({ status, error, progress, waitingFor: undefined, endedAt: new Date().toISOString() })
}

/** Sends a change's calls in order and reads the result back. Its last step succeeds only once that matches. */
export async function runChange(run: RunContext, placed: PlacedChange): Promise<Outcome> {
  const { change, start } = placed
  const { journal } = run
  // The clock starts again after a restart: time in which nobody could work on the change doesn't count against it.
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(), Math.min(change.timeoutMs, LONGEST_TIMER_MS))
  try {
    for (const [index, call] of change.calls.entries()) {
      const step = new ActiveStep(run, change, call, start + index, deadline.signal)
      if (step.state.status === 'succeeded') continue
      try {
        if (!step.state.dispatch) step.assertWanted()
        const startedAt = step.state.startedAt ?? new Date().toISOString()
        step.update({ status: 'running', startedAt, waitingFor: undefined })
        await carryOut(step)
        if (step.isLast) await readBack(step)
        finish(step, 'succeeded')
      } catch (cause) {
        journal.halted.throwIfAborted()
        // What made a change stale may be another resource under its name.
        if (!isAppError(cause) || cause.code !== 'stale') await noteWhatIsLeft(step)
        if (cause instanceof StepCancelled) {
          finish(step, 'cancelled')
          return abandon(run, placed, 'cancelled')
        }
        const error = explain(step, cause, deadline.signal.aborted && isAbort(cause))
        if (error.code === 'internal')
          run.log.error({ err: journal.masker.error(cause), change: change.id }, 'A step failed unexpectedly')
        finish(step, 'failed', error)
        abandon(run, placed, 'skipped')
        return 'failed'
      }
    }
    return 'succeeded'
  } finally {
    clearTimeout(timer)
  }
}
