import pLimit, { type LimitFunction } from 'p-limit'

export const READS_AT_ONCE = 32
/** Of one run in one project. Compute's usual quota is 500 operations at a time in a region. */
export const CHANGES_AT_ONCE = 250
/**
 * Requests in flight per project. Each sort has a lane, so that a preview doesn't queue behind a run. A write keeps its
 * place while it is journalled, and a `wait` for up to two minutes.
 */
const WIDTHS = { reads: READS_AT_ONCE, writes: 100, waits: CHANGES_AT_ONCE }
/** Over all projects, since each holds a connection open. */
const MOST_WAITS = 1000
export type Lane = keyof typeof WIDTHS

export class Lanes {
  readonly #open = new Map<string, { limit: LimitFunction; users: number }>()
  #waits = 0

  async run<Result>(lane: Lane, project: string | undefined, work: () => Promise<Result>): Promise<Result> {
    const key = `${lane} ${project}`
    const entry = this.#open.get(key) ?? { limit: pLimit(WIDTHS[lane]), users: 0 }
    this.#open.set(key, entry)
    entry.users++
    if (lane === 'waits') this.#waits++
    try {
      return await entry.limit(work)
    } finally {
      if (lane === 'waits') this.#waits--
      if (--entry.users === 0) this.#open.delete(key)
    }
  }

  canWait(project: string): boolean {
    return this.#waits < MOST_WAITS && (this.#open.get(`waits ${project}`)?.users ?? 0) < WIDTHS.waits
  }
}
