import { quoted } from '@/lib/common/words'
import { HclError, isHclError } from '../hcl/error'
import { parseExpressionText } from '../hcl/parse-expression'
import { literalText, type Expression } from '../hcl/syntax'
import {
  asBool,
  asEntries,
  asItems,
  asNumber,
  asString,
  isMapping,
  isOpaque,
  isSequence,
  mapping,
  sequence,
  weightOf,
  checkItems,
  type Mapping,
  type Sequence,
  type Value,
} from './values'

interface ObjectAttribute {
  type: Type
  optional: boolean
  fallback: Value
}

/** A type constraint, as in a variable's `type`. */
export type Type =
  | { name: 'any' | 'string' | 'number' | 'bool' }
  | { name: 'list' | 'set' | 'map'; element: Type }
  | { name: 'tuple'; elements: Type[] }
  | { name: 'object'; attributes: Map<string, ObjectAttribute> }

export const ANY: Type = { name: 'any' }

type Evaluate = (expression: Expression) => Value

/** 0.11 and JSON files quote the type. */
export function parseType(expression: Expression, evaluate: Evaluate): Type {
  const text = literalText(expression)
  return typeOf(text === undefined ? expression : parseExpressionText(text, expression.at), evaluate)
}

function typeOf(expression: Expression, evaluate: Evaluate): Type {
  if (expression.kind === 'name') {
    const { name } = expression
    if (name === 'any' || name === 'string' || name === 'number' || name === 'bool') return { name }
    if (name === 'list' || name === 'set' || name === 'map') return { name, element: ANY }
  }
  if (expression.kind === 'call' && expression.args.length === 1) {
    const {
      name,
      args: [inner],
    } = expression
    if (inner && (name === 'list' || name === 'set' || name === 'map'))
      return { name, element: typeOf(inner, evaluate) }
    if (name === 'tuple' && inner?.kind === 'tuple')
      return { name, elements: inner.items.map((item) => typeOf(item, evaluate)) }
    if (name === 'object' && inner?.kind === 'object') {
      return {
        name,
        attributes: new Map(
          inner.entries.map(({ key, value }) => [asString(evaluate(key)), attributeOf(value, evaluate)]),
        ),
      }
    }
  }
  throw new HclError('Expected a type, such as string, list(number) or object({ name = string }).', expression.at)
}

function attributeOf(expression: Expression, evaluate: Evaluate): ObjectAttribute {
  const [inner, fallback] = expression.kind === 'call' && expression.name === 'optional' ? expression.args : []
  const type = typeOf(inner ?? expression, evaluate)
  return { type, optional: inner !== undefined, fallback: fallback ? convert(evaluate(fallback), type) : null }
}

export function typeText(type: Type): string {
  if ('element' in type) return `${type.name}(${typeText(type.element)})`
  if ('elements' in type) return `tuple([${type.elements.map(typeText).join(', ')}])`
  if (!('attributes' in type)) return type.name
  const attributes = [...type.attributes].map(
    ([name, { type, optional }]) => `${name} = ${optional ? `optional(${typeText(type)})` : typeText(type)}`,
  )
  return `object({ ${attributes.join(', ')} })`
}

export function convert(value: Value, type: Type): Value {
  if (value === null || isOpaque(value)) return value
  switch (type.name) {
    case 'any':
      return value
    case 'string':
      return asString(value)
    case 'number':
      return asNumber(value)
    case 'bool':
      return asBool(value)
    case 'list':
    case 'set':
      return sequence(convertAll([...asItems(value).entries()], type.element), type.name)
    case 'map': {
      const entries = [...asEntries(value)]
      const items = convertAll(entries, type.element)
      return mapping(
        entries.map(([key], index) => [key, items[index] ?? null]),
        'map',
      )
    }
    case 'tuple': {
      const items = asItems(value)
      if (items.length !== type.elements.length)
        throw new HclError(`Expected ${type.elements.length} elements, but there are ${items.length}.`)
      return sequence(type.elements.map((element, index) => convertAt(index, items[index] ?? null, element)))
    }
    case 'object':
      return mapping(
        [...type.attributes].map(([name, attribute]) => {
          const given = asEntries(value).get(name)
          if (given === undefined && !attribute.optional)
            throw new HclError(`The attribute ${quoted(name)} is required.`)
          return [name, convertAt(name, given ?? null, attribute.type) ?? attribute.fallback]
        }),
      )
  }
}

function convertAll(pairs: [string | number, Value][], element: Type): Value[] {
  // Optional attributes make elements grow, so the size is checked on the way.
  let weight = 0
  const items = pairs.map(([key, item]) => {
    const converted = convertAt(key, item, element)
    checkItems((weight += weightOf(converted)))
    return converted
  })
  return element.name === 'any' ? unify(items) : items
}

function convertAt(key: string | number, value: Value, type: Type): Value {
  try {
    return convert(value, type)
  } catch (error) {
    if (!isHclError(error, 'invalid')) throw error
    throw new HclError(`In ${typeof key === 'number' ? `element ${key}` : quoted(key)}: ${error.message}`)
  }
}

/** Brings values to the one type that fits them all, as lists and conditionals do. Values that have none stay as they are. */
export function unify(values: Value[]): Value[] {
  const present = values.filter((value) => value !== null && !isOpaque(value))
  if (present.length < 2) return values
  if (present.every((value) => typeof value !== 'object')) {
    if (!present.some((value) => typeof value === 'string')) return values
    return values.map((value) => (typeof value === 'object' ? value : asString(value)))
  }
  const unified = present.every(isSequence)
    ? unifySequences(present)
    : present.every(isMapping)
      ? unifyMappings(present)
      : present
  let next = 0
  return values.map((value) => (value === null || isOpaque(value) ? value : (unified[next++] ?? null)))
}

function unifySequences(values: Sequence[]): Value[] {
  const rows = values.map(({ items }) => items)
  if (values.every(({ type, items }) => type === 'tuple' && items.length === rows[0]?.length)) {
    return unifyColumns(rows).map((items) => sequence(items))
  }
  const types = new Set(values.map(({ type }) => type))
  return unifyCells(rows).map((items) => sequence(items, types.has('set') && !types.has('list') ? 'set' : 'list'))
}

function unifyMappings(values: Mapping[]): Value[] {
  const keys = values.map(({ entries }) => [...entries.keys()])
  const alike = values.every(
    ({ type, entries }) =>
      type === 'object' && entries.size === keys[0]?.length && keys[0].every((key) => entries.has(key)),
  )
  const rows = (alike ? unifyColumns : unifyCells)(values.map(({ entries }) => [...entries.values()]))
  return rows.map((row, index) =>
    mapping(
      row.map((item, column) => [keys[index]?.[column] ?? '', item]),
      alike ? 'object' : 'map',
    ),
  )
}

function unifyColumns(rows: Value[][]): Value[][] {
  const columns = (rows[0] ?? []).map((_, column) => unify(rows.map((row) => row[column] ?? null)))
  return rows.map((_, index) => columns.map((column) => column[index] ?? null))
}

function unifyCells(rows: Value[][]): Value[][] {
  const cells = unify(rows.flat())
  let next = 0
  return rows.map((row) => cells.slice(next, (next += row.length)))
}
