import { HclError } from '../hcl/error'
import type { Pace } from '../pace'

const STEPS_BETWEEN_CHECKS = 1000
const MAX_STEPS = 10_000_000
const MAX_DEPTH = 400

/** Bounds one reading by counted work, which is the same on every machine. The pace catches what costs more than its count. */
export class Budget {
  private steps = 0
  private depth = 0
  private nextCheck = STEPS_BETWEEN_CHECKS

  constructor(private readonly pace: Pace) {}

  spend(steps: number): void {
    this.steps += steps
    if (this.steps > MAX_STEPS) {
      throw new HclError('These files take too long to evaluate: the limit is 10,000,000 steps.', undefined, 'limit')
    }
    if (this.steps < this.nextCheck) return
    this.nextCheck = this.steps + STEPS_BETWEEN_CHECKS
    this.pace.check()
  }

  enter(): void {
    if (++this.depth > MAX_DEPTH) {
      throw new HclError(
        `Expressions and references are chained more than ${MAX_DEPTH} deep, which is the limit.`,
        undefined,
        'limit',
      )
    }
    this.spend(1)
  }

  leave(): void {
    this.depth--
  }
}
