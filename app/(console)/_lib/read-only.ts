import { hasRole } from '@/lib/auth/authorize'
import type { Actor } from '@/lib/common/actor'

/** Why someone can't change anything, if so: a button's `disabledReason`. */
export function readOnlyReason(actor: Actor): string | undefined {
  return hasRole(actor, 'operator') ? undefined : `Changes need the operator role, and yours is ${actor.role}.`
}
