import { assertWithinReach, authorize, inBoth, scopeOf } from '@/lib/auth/authorize'
import type { Actor, Role } from '@/lib/common/actor'
import type { Runtime } from '@/lib/runtime'

/** Throws `forbidden` unless the actor has the role in these projects, and this console may touch them. */
export function requireAccess(
  { settings }: Pick<Runtime, 'settings'>,
  actor: Actor,
  role: Role,
  projects: readonly string[] = [],
): void {
  authorize(actor, role, projects)
  assertWithinReach(settings, projects)
}

/** The only projects that the actor may see. Unset: all that the credentials reach. */
export function visibleProjects({ settings }: Pick<Runtime, 'settings'>, actor: Actor): string[] | undefined {
  return inBoth(scopeOf(actor), settings.projects)
}
