import type { Actor } from '@/lib/common/actor'
import { AppError } from '@/lib/common/errors'
import { quoted } from '@/lib/common/words'
import { checkedRef } from '@/lib/resources/manifest/address'
import type { Kind } from '@/lib/resources/model/kind'
import type { Ref } from '@/lib/resources/model/ref'
import type { Runtime } from '@/lib/runtime'
import { requireAccess } from './access'

/** Throws unless the id is one of this kind, in a project that the actor may see. */
export function visibleRef(runtime: Runtime, actor: Actor, kind: Kind, id: string): Ref {
  const ref = checkedRef(id)
  requireAccess(runtime, actor, 'viewer', ref ? [ref.project] : [])
  if (ref?.kind !== kind.name) throw new AppError('not_found', `${quoted(id)} is not a ${kind.label.toLowerCase()}.`)
  return ref
}
