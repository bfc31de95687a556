import { isObject, own, type Json, type JsonObject } from '@/lib/common/json'

function respelt(value: Json | undefined, answer: Json | undefined): Json | undefined {
  if (isObject(value) && isObject(answer)) return asGoogleSpellsIt(value, answer)
  if (Array.isArray(value) && Array.isArray(answer)) return answer.some(isObject) ? value : answer
  // Google answers with a Shared VPC's bare name, which doesn't say whose it is.
  return typeof value === 'string' && typeof answer === 'string' && !value.startsWith('projects/') ? answer : value
}

/**
 * A live spec with the text of Google's own answer. The provider compares much as plain text, so that `90.5s` for
 * Google's `90.500s`, or a time in another zone, would make it replace the resource.
 */
export function asGoogleSpellsIt(spec: JsonObject, answer: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(spec).map(([key, value]) => [key, respelt(value, own(answer, key))]))
}
