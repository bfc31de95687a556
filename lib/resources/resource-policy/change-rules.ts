import type { ChangeQuestion, ChangeRule } from '../model/field'
import { typeOf } from './types'

export const REPLACE: ChangeRule = { by: 'replace' }

/** By a patch, unless the policy becomes one of another type. `warning` may speak of the change. */
export function patched(
  warning?: (question: ChangeQuestion) => string | undefined,
): (question: ChangeQuestion) => ChangeRule {
  return (question) =>
    typeOf(question.live) === typeOf(question.target)
      ? { by: 'call', call: 'patch', warning: warning?.(question) }
      : REPLACE
}
