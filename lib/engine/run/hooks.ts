import type { Actor } from '@/lib/common/actor'
import type { Logger } from '@/lib/common/log'
import type { RunSummary } from '@/lib/common/run'
import type { RunStage } from '@/lib/common/stage'
import type { StoredPlan } from '@/lib/records/plan'
import type { Store } from '@/lib/store'
import type { Judged } from '../judged'

export interface Admission {
  plan: StoredPlan
  /** As they were when they applied the plan. */
  actor: Actor
  /**
   * `apply`: the person is waiting for the answer. `start`: the run or a stage is about to begin, perhaps much later.
   * `turn`: a call is about to leave, as the run's first or after a wait. `write`: likewise, in a run that just goes on.
   */
  moment: 'apply' | 'start' | 'turn' | 'write'
  /** When the changes begin. */
  startAt: Date
  /** The changes in question. */
  judged: Judged
  /** Gates read the store through this, so that the many changes of a run share their queries. */
  read<Answer>(key: string, load: () => Promise<Answer>): Promise<Answer>
}

/** Throws an `AppError` to refuse. */
export type Gate = (admission: Admission) => void | Promise<void>

interface RunEvent {
  run: RunSummary
  plan: StoredPlan
  actor: Actor
}

export interface RunEvents {
  created: RunEvent
  /** The run has changed a stage's status. */
  stage: RunEvent & { stage: RunStage }
  /** The changes of a stage have ended, however they did. */
  applied: RunEvent & { stage: RunStage }
  ended: RunEvent
}

type Listeners = { [Name in keyof RunEvents]: ((event: RunEvents[Name]) => void | Promise<void>)[] }

/** How rules, approvals, the audit and the inventory take part in runs. Add to it before the runner starts. */
export class Hooks {
  readonly #gates: Gate[] = []
  readonly #listeners: Listeners = { created: [], stage: [], applied: [], ended: [] }

  constructor(
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  addGate(gate: Gate): void {
    this.#gates.push(gate)
  }

  /**
   * A listener runs inside the transaction that records the event, so no crash can come between the two.
   * It should only write to the store or send a job; for anything else there is `store.afterCommit`.
   */
  on<Name extends keyof RunEvents>(name: Name, listener: Listeners[Name][number]): void {
    this.#listeners[name].push(listener as never)
  }

  async admit(admission: Admission): Promise<void> {
    for (const gate of this.#gates) await gate(admission)
  }

  /** A listener that fails is undone and logged. It must not hold up a run that has already written to Google. */
  async emit<Name extends keyof RunEvents>(name: Name, event: RunEvents[Name]): Promise<void> {
    for (const listener of this.#listeners[name]) {
      await this.store
        .transaction(async () => listener(event))
        .catch((err: unknown) => this.log.error({ err, run: event.run.id, event: name }, 'A run listener failed'))
    }
  }
}
