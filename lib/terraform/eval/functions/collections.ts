import { quoted } from '@/lib/common/words'
import { HclError } from '../../hcl/error'
import { ANY, convert, unify } from '../types'
import {
  allKnown,
  asBool,
  asEntries,
  asInteger,
  asItems,
  asNumber,
  asString,
  checkItems,
  compareText,
  distinct,
  elementAt,
  exact,
  identity,
  isMapping,
  isOpaque,
  isSequence,
  known,
  list,
  mapping,
  sequence,
  type Value,
} from '../values'
import { fixed, picking, variadic, type Functions } from './define'
import { charactersOf } from './strings'

const MAX_RANGE = 1024

function isType(value: Value, type: string): boolean {
  return typeof value === 'object' && value?.type === type
}

function ordered(value: Value): Value[] {
  if (isType(value, 'set')) throw new HclError('A set has no order: use tolist() first.')
  return asItems(value)
}

function flatten(items: Value[]): Value[] {
  allKnown(items)
  return items.flatMap((item) => (isSequence(item) ? flatten(item.items) : [item]))
}

/** Sets whose elements have one type, so that 1 and "1" meet. */
function commonSets(args: Value[]): Value[][] {
  return unify(args.map((arg) => sequence(unify(asItems(arg)), 'set'))).map(asItems)
}

function among(items: Value[]): (item: Value) => boolean {
  const identities = new Set(items.map(identity))
  return (item) => identities.has(identity(item))
}

function range(args: Value[]): Value {
  const [first = 0, second, third] = args.map(asNumber)
  const [start, end] = second === undefined ? [0, first] : [first, second]
  const step = third ?? (end < start ? -1 : 1)
  if (step === 0 || (end - start) * step < 0) throw new HclError('The step must lead from the start to the end.')
  const length = Math.ceil(exact((end - start) / step))
  if (length > MAX_RANGE) throw new HclError('The limit is 1,024 numbers, as in Terraform.')
  return list(Array.from({ length }, (_, index) => exact(start + index * step)))
}

function product(args: Value[]): Value {
  let rows: Value[][] = [[]]
  for (const arg of args) {
    const items = unify(asItems(arg))
    checkItems(rows.length * items.length * args.length)
    rows = rows.flatMap((row) => items.map((item) => [...row, item]))
  }
  return sequence(
    rows.map((row) => sequence(row)),
    args.some((arg) => isType(arg, 'set')) ? 'set' : 'list',
  )
}

function lookup(map: Value, key: Value, fallback: Value | undefined = undefined): Value {
  if (isOpaque(map)) return elementAt(map, key)
  const found = asEntries(map).get(asString(key))
  if (found !== undefined) return found
  if (fallback === undefined) throw new HclError(`The map has no key ${quoted(asString(key))}.`)
  return fallback
}

function coalesce(args: Value[]): Value {
  const primitive = args.every((arg) => !isSequence(arg) && !isMapping(arg))
  const found = (primitive ? unify(args) : args).find((arg) => arg !== null && arg !== '')
  if (found === undefined) throw new HclError('Every argument is null or empty.')
  return found
}

function transpose(map: Value): Value {
  const groups = new Map<string, Value[]>()
  for (const [key, values] of asEntries(map)) {
    for (const name of asItems(values).map(asString)) {
      const group = groups.get(name) ?? []
      group.push(key)
      groups.set(name, group)
    }
  }
  return mapping(
    [...groups].map(([name, keys]) => [name, list(keys)]),
    'map',
  )
}

export const COLLECTION_FUNCTIONS: Functions = {
  alltrue: fixed((items) => asItems(items).every((item) => item !== null && asBool(item))),
  anytrue: fixed((items) => asItems(items).some((item) => item !== null && asBool(item))),
  chunklist: fixed((value, chunk) => {
    const items = unify(asItems(value))
    if (asInteger(chunk) < 0) throw new HclError('The size cannot be negative.')
    const size = asInteger(chunk) || items.length || 1
    return list(
      Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
        list(items.slice(index * size, (index + 1) * size)),
      ),
    )
  }),
  coalesce: picking(variadic(1, coalesce)),
  coalescelist: picking(
    variadic(1, (args) => {
      const found = args.find((arg) => arg !== null && ordered(arg).length > 0)
      if (found === undefined) throw new HclError('Every list is empty.')
      return found
    }),
  ),
  compact: fixed((items) =>
    list(
      asItems(items)
        .filter((item) => item !== null && item !== '')
        .map(asString),
    ),
  ),
  concat: variadic(1, (args) =>
    args.every((arg) => isType(arg, 'list')) ? list(unify(args.flatMap(ordered))) : sequence(args.flatMap(ordered)),
  ),
  contains: fixed((items, wanted) => among(asItems(items))(wanted)),
  distinct: fixed((items) => list(distinct(unify(asItems(items))))),
  element: picking(
    fixed((value, index) => {
      const items = ordered(value)
      if (items.length === 0) throw new HclError('The list is empty.')
      return items.at(asInteger(index) % items.length) ?? null
    }),
  ),
  flatten: fixed((items) => sequence(flatten(asItems(items)))),
  index: fixed((items, wanted) => {
    const index = ordered(items).findIndex(among([wanted]))
    if (index < 0) throw new HclError('The list does not hold this value.')
    return index
  }),
  keys: fixed((map) => sequence([...asEntries(map).keys()], isType(map, 'map') ? 'list' : 'tuple')),
  length: {
    picks: true,
    minArguments: 1,
    maxArguments: 1,
    run([value = null], budget) {
      if (typeof value !== 'string') return isMapping(known(value)) ? asEntries(value).size : asItems(value).length
      budget.spend(value.length)
      return charactersOf(value).length
    },
  },
  lookup: picking(fixed(lookup, 1)),
  matchkeys: fixed((values, keys, wanted) => {
    if (asItems(values).length !== asItems(keys).length) throw new HclError('There must be as many keys as values.')
    const isWanted = among(asItems(wanted))
    return list(asItems(values).filter((_, index) => isWanted(asItems(keys)[index] ?? null)))
  }),
  merge: variadic(0, (args) => {
    const maps = args.filter((arg) => arg !== null)
    const allMaps = maps.length > 0 && maps.every((map) => isType(map, 'map'))
    return mapping(
      maps.flatMap((map) => [...asEntries(map)]),
      allMaps ? 'map' : 'object',
    )
  }),
  one: picking(
    fixed((items) => {
      if (asItems(items).length > 1) throw new HclError('The list has more than one element.')
      return asItems(items)[0] ?? null
    }),
  ),
  range: { ...variadic(1, range), maxArguments: 3 },
  reverse: fixed((items) => sequence(asItems(items).toReversed(), isType(items, 'tuple') ? 'tuple' : 'list')),
  setintersection: variadic(1, (args) =>
    sequence(
      commonSets(args).reduce((kept, set) => kept.filter(among(set))),
      'set',
    ),
  ),
  setproduct: variadic(2, product),
  setsubtract: fixed((from, removed) => {
    const [items = [], others = []] = commonSets([from, removed])
    const isRemoved = among(others)
    return sequence(
      items.filter((item) => !isRemoved(item)),
      'set',
    )
  }),
  setunion: variadic(1, (args) => sequence(commonSets(args).flat(), 'set')),
  slice: fixed((value, from, to) => {
    const [items, start, end] = [ordered(value), asInteger(from), asInteger(to)]
    if (start < 0 || start > end || end > items.length)
      throw new HclError(`${start} to ${end} is outside this list of ${items.length}.`)
    return sequence(items.slice(start, end), isType(value, 'list') ? 'list' : 'tuple')
  }),
  sort: fixed((items) => list(asItems(items).map(asString).sort(compareText))),
  transpose: fixed(transpose),
  values: fixed((map) => sequence([...asEntries(map).values()], isType(map, 'map') ? 'list' : 'tuple')),
  zipmap: fixed((keys, values) => {
    const items = ordered(values)
    if (asItems(keys).length !== items.length) throw new HclError('There must be as many keys as values.')
    return mapping(
      asItems(keys).map((key, index) => [asString(key), items[index] ?? null]),
      isType(values, 'list') ? 'map' : 'object',
    )
  }),

  tobool: fixed((value) => convert(known(value), { name: 'bool' })),
  tolist: fixed((value) => convert(value, { name: 'list', element: ANY })),
  tomap: fixed((value) => convert(value, { name: 'map', element: ANY })),
  tonumber: fixed((value) => convert(known(value), { name: 'number' })),
  toset: fixed((value) => convert(value, { name: 'set', element: ANY })),
  tostring: fixed((value) => convert(known(value), { name: 'string' })),
  nonsensitive: picking(fixed((value) => value)),
  sensitive: picking(fixed((value) => value)),

  // Terraform 0.11 had no literals for these.
  list: variadic(0, list),
  map: variadic(0, (args) => {
    if (args.length % 2 === 1) throw new HclError('Keys and values must come in pairs.')
    return mapping(
      args.flatMap((key, index) => (index % 2 === 0 ? [[asString(key), args[index + 1] ?? null] as const] : [])),
      'map',
    )
  }),
}
