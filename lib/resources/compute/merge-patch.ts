import { isObject, type Json, type JsonObject } from '@/lib/common/json'
import { withValue } from '@/lib/common/paths'
import type { FieldChange } from '@/lib/common/plan'
import type { Field } from '../model/field'

/** A merge patch joins maps by key, so a key that goes must be named. */
function replacing(before: Json, after: Json): Json {
  if (!isObject(before) || !isObject(after)) return after
  return { ...Object.fromEntries(Object.keys(before).map((key) => [key, null])), ...after }
}

/** The JSON merge patch that makes these changes. A field with a server default is reset by name: clearing is undocumented. */
export function mergePatch(changes: readonly FieldChange[], fields: readonly Field[]): JsonObject {
  return changes.reduce<JsonObject>((patch, { path, before, after }) => {
    const reset = fields.find((field) => field.path === path)?.serverDefault ?? null
    return withValue(patch, path, after === null ? reset : replacing(before, after))
  }, {})
}
