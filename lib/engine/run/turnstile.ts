import { Bell } from '@/lib/common/bell'
import { lockHolders, LOCKS_RELEASED } from '@/lib/store/locks'
import type { RunContext } from './context'

/** Lets a run's changes through as the runs ahead let go of their resources. One query serves all that wait. */
export class Turnstile {
  readonly #waiting = new Map<string, { onHolder: (runId: string) => void; pass: () => void }>()
  #isWatching = false

  private constructor(
    private readonly run: RunContext,
    private holders: Map<string, string>,
  ) {}

  /** The run must have queued for its locks. Nobody can get ahead of it after that. */
  static async open(run: RunContext): Promise<Turnstile> {
    return new Turnstile(run, await lockHolders(run.store, run.journal.lease.id))
  }

  /** Resolves when the run holds the resource, or has been cancelled or halted. One caller per resource at a time. */
  async enter(resourceId: string, onHolder: (runId: string) => void): Promise<void> {
    const holder = this.holders.get(resourceId)
    if (holder === undefined) return
    onHolder(holder)
    await new Promise<void>((pass) => {
      this.#waiting.set(resourceId, { onHolder, pass })
      if (!this.#isWatching) void this.#watch()
    })
  }

  async #watch(): Promise<void> {
    const { store, journal, timing } = this.run
    const signal = AbortSignal.any([journal.halted, journal.cancelled])
    const bell = new Bell()
    const unsubscribe = store.subscribe(LOCKS_RELEASED, (runId) => {
      if (runId === undefined || [...this.holders.values()].includes(runId)) bell.ring()
    })
    this.#isWatching = true
    for (;;) {
      this.holders = await lockHolders(store, journal.lease.id).catch(() => this.holders)
      for (const [resourceId, { onHolder, pass }] of this.#waiting) {
        const holder = this.holders.get(resourceId)
        if (holder !== undefined && !signal.aborted) {
          onHolder(holder)
        } else {
          this.#waiting.delete(resourceId)
          pass()
        }
      }
      if (this.#waiting.size === 0) break
      await bell.wait(timing.tickMs, signal)
    }
    this.#isWatching = false
    unsubscribe()
  }
}
