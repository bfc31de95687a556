import { isObject, own, stableJson, type Json } from '@/lib/common/json'
import { joinPath, textAt } from '@/lib/common/paths'

export interface Difference {
  /** Such as `nodePools[].config.diskType`. */
  path: string
  google: Json | undefined
  emulator: Json | undefined
}

export interface Comparison {
  equalValues: number
  differences: Difference[]
}

/** Fields whose text is made up anew each time, or is prose. */
const OPAQUE_FIELD =
  /(^|\.)(id|targetId|requestId|etag|user|fingerprint|labelFingerprint|resourceVersion|nextPageToken|clusterCaCertificate)$|^error\.(errors\[\]\.)?message$/

/** Parts of a text that are compared by type. The length of an address range still counts. */
const VARYING: [RegExp, string][] = [
  [/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/, '<time>'],
  [/^\d+\.\d+\.\d+-gke\.\d+$/, '<version>'],
  [/^\d+\.\d+\.\d+\.\d+/, '<address>'],
  [/operation-\d[\w-]+/, '<operation>'],
  [/\bgke?3?-[\w-]+-([\da-f]{8}\b|\{hash\})|gke-\{normalized\}/, '<generated>'],
  [/^gke-.*\.gke\.goog$/, '<address>'],
]

function masked(value: Json, path: string): Json {
  if (typeof value !== 'string') return value
  if (OPAQUE_FIELD.test(path)) return '<text>'
  return VARYING.reduce((text, [pattern, type]) => text.replace(pattern, type), value)
}

/** Lists of plain values are compared whole and in any order, and lists of versions whatever their length. */
function plainList(list: Json[], path: string): Json[] {
  const items = list.map((item) => masked(item, path)).sort()
  return items.every((item) => item === '<version>') ? items.slice(0, 1) : items
}

/** Items are paired by name, or else by position. */
function byName(list: Json[]): Map<string | number, Json> {
  return new Map(
    list.map((item, index) => [textAt(item, 'name')?.split('/').at(-1) ?? textAt(item, 'channel') ?? index, item]),
  )
}

export function compare(googleAnswer: Json, emulatorAnswer: Json): Comparison {
  const result: Comparison = { equalValues: 0, differences: [] }
  const visit = (google: Json | undefined, emulator: Json | undefined, path: string): void => {
    if (isObject(google) && isObject(emulator)) {
      for (const key of new Set([...Object.keys(google), ...Object.keys(emulator)]))
        visit(own(google, key), own(emulator, key), joinPath(path, key))
    } else if (Array.isArray(google) && Array.isArray(emulator) && google.some(isObject)) {
      const [theirs, ours] = [byName(google), byName(emulator)]
      for (const name of new Set([...theirs.keys(), ...ours.keys()]))
        visit(theirs.get(name), ours.get(name), `${path}[]`)
    } else {
      const [theirs, ours] = [google, emulator].map((value) =>
        Array.isArray(value) ? plainList(value, path) : value && masked(value, path),
      )
      if (stableJson(theirs) === stableJson(ours)) result.equalValues++
      else result.differences.push({ path, google: theirs, emulator: ours })
    }
  }
  visit(googleAnswer, emulatorAnswer, '')
  return result
}
