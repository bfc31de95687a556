import type { Json } from '@/lib/common/json'
import type { Field } from './field'
import { lastSegment, type Place } from './ref'

/** A link as its bare name, where the field takes that name to mean the same link. */
export function shortForm(value: Json, field: Field | undefined, place: Place): Json {
  if (typeof value !== 'string' || !value.includes('/')) return value
  const name = lastSegment(value)
  return field?.canonical?.(name, place) === value ? name : value
}
