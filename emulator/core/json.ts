export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** RFC 7396: null removes, lists replace, objects merge by key. Neither argument is changed. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch
  const merged = new Map(Object.entries(isObject(target) ? target : {}))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key)
    else merged.set(key, mergePatch(merged.get(key), value))
  }
  return Object.fromEntries(merged)
}

/** Outside a patch, Google reads a null field as one that was not sent. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls)
  if (!isObject(value)) return value
  const present = Object.entries(value).filter(([, field]) => field !== null)
  return Object.fromEntries(present.map(([key, field]) => [key, withoutNulls(field)]))
}

export function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  let found = value
  for (const key of path) {
    if (typeof found !== 'object' || found === null || !Object.hasOwn(found, key)) return undefined
    found = (found as Record<PropertyKey, unknown>)[key]
  }
  return found
}

/** A copy with the value at `path` replaced whole, or removed if there is none. */
export function replacedAt(target: unknown, path: readonly string[], value?: unknown): unknown {
  const nested = (leaf: unknown): unknown => path.reduceRight((inner, key) => ({ [key]: inner }), leaf)
  const cleared = valueAt(target, path) === undefined ? target : mergePatch(target, nested(null))
  return value === undefined ? cleared : mergePatch(cleared, nested(value))
}
