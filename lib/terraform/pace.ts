import { setImmediate as nextTurn } from 'node:timers/promises'
import { HclError } from './hcl/error'

const SLICE_MS = 20
const MAX_UNBROKEN_MS = 2000
const MAX_TOTAL_MS = 20_000

function processorMs(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

function tooSlow(limit: string): HclError {
  return new HclError(`These files take too long to evaluate: the limit is ${limit}.`, undefined, 'limit')
}

/**
 * Shares the server's one thread with other requests. Steps differ a hundredfold in cost, so counting them can't bound
 * how long it is held. Time that the process spends waiting for a busy machine doesn't count.
 */
export class Pace {
  private since = performance.now()
  private processorSince = processorMs()
  private totalMs = 0

  /** Call between pieces of work: now and then it lets others run. */
  async rest(): Promise<void> {
    if (performance.now() - this.since < SLICE_MS) return
    if ((this.totalMs += this.unbrokenMs()) > MAX_TOTAL_MS) throw tooSlow(`${MAX_TOTAL_MS / 1000} seconds`)
    await nextTurn()
    this.restart()
  }

  /** Call after waiting for anything else. */
  restart(): void {
    this.since = performance.now()
    this.processorSince = processorMs()
  }

  /** Call within a piece of work, which can't be interrupted. */
  check(): void {
    if (performance.now() - this.since > MAX_UNBROKEN_MS && this.unbrokenMs() > MAX_UNBROKEN_MS)
      throw tooSlow(`${MAX_UNBROKEN_MS / 1000} seconds for one resource, with the values that it needs`)
  }

  private unbrokenMs(): number {
    return Math.min(performance.now() - this.since, processorMs() - this.processorSince)
  }
}
