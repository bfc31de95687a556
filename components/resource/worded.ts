import { isObject, type Json, type JsonObject } from '@/lib/common/json'
import { joinPath } from '@/lib/common/paths'
import type { Field } from '@/lib/resources/model/field'

/** A value as people read it. It is plain data, so the browser can show it without the kind's declarations. */
export type Worded =
  string | { absent: string } | { at: string } | { entries: [label: string, value: Worded][] } | { items: Worded[] }

const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/

/** A scalar as the form shows it. */
export function scalarInWords(value: string | number | boolean, field?: Field): string {
  const control = field?.control
  if (typeof value === 'boolean')
    return value !== (control?.type === 'toggle' && control.inverted === true) ? 'On' : 'Off'
  if (control?.type === 'number' && control.unit) return `${value} ${control.unit}`
  const options = control?.type === 'choice' || control?.type === 'choices' ? control.options : []
  return options.find((option) => option.value === String(value))?.label ?? String(value)
}

/** An object that only holds columns, such as a pool's `config`, gives way to them. */
function entriesOf(object: JsonObject, columns: readonly Field[], parent: string): [string, Worded][] {
  return Object.entries(object).flatMap(([key, item]): [string, Worded][] => {
    const path = joinPath(parent, key)
    const column = columns.find((declared) => declared.path === path)
    const holdsColumns = isObject(item) && columns.some((declared) => declared.path.startsWith(`${path}.`))
    if (holdsColumns && (Object.keys(item).length > 0 || !column?.presenceMatters))
      return entriesOf(item, columns, path)
    const isTime = key.endsWith('Time') && typeof item === 'string' && INSTANT.test(item) && Date.parse(item)
    return [[column?.label ?? path, isTime ? { at: item } : worded(item, column)]]
  })
}

function wordedEntries(object: JsonObject, columns: readonly Field[] = []): Worded {
  return { entries: entriesOf(object, columns, '') }
}

/** Any value of a spec, in the words of its field where that is declared. Unset, empty, off and 0 all read differently. */
export function worded(value: Json | undefined, field?: Field): Worded {
  if (value == null) return { absent: 'Not set' }
  if (value === '') return { absent: 'Empty' }
  if (field?.inWords) return field.inWords(value)
  if (typeof value === 'string' && field?.control.type === 'instant' && Date.parse(value)) return { at: value }
  if (typeof value !== 'object') return scalarInWords(value, field)
  if (!Array.isArray(value)) {
    if (Object.keys(value).length > 0) return wordedEntries(value)
    return field?.group ? 'On' : { absent: 'Empty' }
  }
  if (value.length === 0) return { absent: 'None' }
  const columns = field && 'columns' in field.control ? field.control.columns : undefined
  return { items: value.map((item) => (isObject(item) ? wordedEntries(item, columns) : worded(item, field))) }
}

export function onOneLine(value: Worded): string {
  if (typeof value === 'string') return value
  if ('absent' in value) return value.absent
  if ('at' in value) return value.at
  if ('items' in value) return value.items.map(onOneLine).join(', ')
  return value.entries.map(([label, item]) => `${label}: ${onOneLine(item)}`).join(', ')
}
