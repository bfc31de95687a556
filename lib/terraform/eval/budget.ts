import { HclError } from '../hcl/error'

const MAX_STEPS = 10_000_000
const MAX_DEPTH = 400

/** Bounds one reading by counted work rather than by time, so that the same files always get the same answer. */
export class Budget {
  private steps = 0
  private depth = 0

  spend(steps: number): void {
    this.steps += steps
    if (this.steps > MAX_STEPS) {
      throw new HclError('These files take too long to evaluate: the limit is 10,000,000 steps.', undefined, 'limit')
    }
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
