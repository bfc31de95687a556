import type { MissingVariable } from '@/lib/common/problem'
import type { Source } from './syntax'

/**
 * `invalid` is the only reason that `try` and `can` may hide. A value that is `unknown` here might be fine in
 * Terraform, so falling back would be a guess. What is `broken` (a cycle, a wrong local) is wrong wherever it is
 * used, and `limit` ends the reading.
 */
export type Reason = 'invalid' | 'unknown' | 'broken' | 'limit'

export class HclError extends Error {
  missing?: MissingVariable
  lacksFunction?: boolean
  /** Other unknown values of the same expression, so that all are asked for at once. */
  others: HclError[] = []

  constructor(
    message: string,
    /** Left out by code that sees only values; the evaluator fills it in. */
    public at?: Source,
    readonly reason: Reason = 'invalid',
  ) {
    // Files use `try` for control flow, and collecting a stack costs more than all the rest of an evaluation.
    const { stackTraceLimit } = Error
    Error.stackTraceLimit = 0
    super(message)
    Error.stackTraceLimit = stackTraceLimit
  }
}

export function isHclError(error: unknown, ...reasons: Reason[]): error is HclError {
  return error instanceof HclError && (reasons.length === 0 || reasons.includes(error.reason))
}

/** Runs `action`, and gives any error without a place this one. */
export function locatedAt<T>(at: Source, action: () => T): T {
  try {
    return action()
  } catch (error) {
    if (isHclError(error)) error.at ??= at
    throw error
  }
}
