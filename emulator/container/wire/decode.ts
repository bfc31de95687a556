import { z } from 'zod'
import { int32, int64, protoRefusal } from '../../core/body'
import { isObject, withoutNulls } from '../../core/json'
import type { ApiVersion } from '../types'
import { fieldsOf, type Field } from './messages'

const SCALARS: Record<string, z.ZodType> = {
  string: z.string(),
  boolean: z.boolean(),
  int32,
  int64,
  float: z.number(),
  double: z.number(),
  datetime: z.iso.datetime({ offset: true }),
  duration: z.string().regex(/^-?\d+(\.\d{1,9})?s$/),
}

const mismatch = (path: string, expected: string, value: unknown): Error =>
  protoRefusal({ kind: 'invalid', path, value, message: `TYPE_${expected.toUpperCase()}` })

function decodeOne(
  version: ApiVersion,
  { type, choices }: Pick<Field, 'type' | 'choices'>,
  value: unknown,
  path: string,
): unknown {
  const fields = fieldsOf(version, type)
  if (!fields) {
    const result = (choices ? z.enum(choices) : SCALARS[type])?.safeParse(value)
    if (!result?.success) throw mismatch(path, choices ? 'enum' : type, value)
    return result.data
  }
  if (!isObject(value)) throw mismatch(path, 'message', value)
  const decoded = Object.entries(value).flatMap(([key, sent]) => {
    // Google takes a field under its protocol buffer name too.
    const name = key.replace(/(?<=[a-z0-9])_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase())
    const field = fields.get(name)
    if (!field) throw protoRefusal({ kind: 'unknown', path, value: key, message: '' })
    const checked = decodeField(version, field, sent, path ? `${path}.${name}` : name)
    return field.isOutputOnly ? [] : [[name, checked] as const]
  })
  return Object.fromEntries(decoded)
}

function decodeField(version: ApiVersion, field: Field, value: unknown, path: string): unknown {
  if (field.shape === 'one') return decodeOne(version, field, value, path)
  if (field.shape === 'list') {
    if (!Array.isArray(value)) throw mismatch(path, 'list', value)
    return value.map((item, i) => decodeOne(version, field, item, `${path}[${i}]`))
  }
  if (!isObject(value)) throw mismatch(path, 'map', value)
  return Object.fromEntries(
    Object.entries(value).map(([key, item], i) => [key, decodeOne(version, field, item, `${path}[${i}].value`)]),
  )
}

/** Reads a body as one of GKE's messages: refuses unknown fields and wrong types, and drops nulls and output-only fields. */
export function decode<Message>(version: ApiVersion, type: string, body: unknown): Message {
  return decodeOne(version, { type }, withoutNulls(body), '') as Message
}
