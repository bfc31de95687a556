import type { Actor } from '@/lib/common/actor'
import { invalid } from '@/lib/common/errors'
import { isObject, sameJson, type Json, type JsonObject } from '@/lib/common/json'
import { MAX_RESOURCES, TOO_MANY_RESOURCES } from '@/lib/common/limits'
import { valueAt, withValue } from '@/lib/common/paths'
import type { Plan } from '@/lib/common/plan'
import { readLive } from '@/lib/engine/plan/look-up'
import { manifestFor, portableSpec } from '@/lib/inventory/manifests'
import type { Runtime } from '@/lib/runtime'
import { refFor, requireAccess } from './access'
import { cloudFor } from './cloud'
import { createPlan } from './plans'

export interface BulkEdit {
  ids: string[]
  /** What each is to be given. `null` clears a field. */
  spec: JsonObject
  /** The paths of the lists and maps whose entries are added to each resource's own, in place of replacing them. */
  adding: string[]
}

function joined(own: Json | undefined, added: Json | undefined): Json | undefined {
  if (isObject(own) && isObject(added)) return { ...own, ...added }
  if (!Array.isArray(own) || !Array.isArray(added)) return added
  return [...own, ...added.filter((item) => !own.some((other) => sameJson(other, item)))]
}

/** One plan that makes the same edit to many resources. */
export async function planBulkEdit(runtime: Runtime, actor: Actor, { ids, spec, adding }: BulkEdit): Promise<Plan> {
  requireAccess(runtime, actor, 'operator')
  if (ids.length > MAX_RESOURCES) throw invalid([{ message: TOO_MANY_RESOURCES }])
  const refs = ids.map((id) => refFor(runtime, actor, 'operator', id))
  const cloud = cloudFor(runtime, actor)
  const lives = await Promise.all(refs.map((ref) => readLive(cloud, ref)))
  // A manifest for one that has gone would make it anew.
  const gone = refs.filter((_ref, index) => !lives[index])
  if (gone.length > 0)
    throw invalid(
      gone.map(({ id, name }) => ({
        resource: id,
        message: `${name} no longer exists. Take it out of the selection.`,
      })),
    )
  const resources = lives.flatMap((live) => {
    if (!live) return []
    const own = portableSpec(live.ref, live.spec)
    const wanted = adding.reduce(
      (edits, path) => withValue(edits, path, joined(valueAt(own, path), valueAt(spec, path))),
      spec,
    )
    return manifestFor(live.ref, wanted)
  })
  return createPlan(runtime, actor, { resources })
}
