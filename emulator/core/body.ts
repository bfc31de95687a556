import { z } from 'zod'
import { ApiError } from './errors'
import { isObject, valueAt, withoutNulls } from './json'
import { snakeCase } from './spelling'

const INTEGER = /^-?\d+$/

/** Google takes integers as numbers or strings, and answers int32 as a number and int64 as a string. */
export const int32 = z.preprocess((v) => (typeof v === 'string' && INTEGER.test(v) ? Number(v) : v), z.int32())
export const int64 = z.preprocess((v) => (Number.isInteger(v) ? String(v) : v), z.string().regex(INTEGER))

// Not `z.record`, which drops a key named `__proto__` without a word.
export const stringMap = z.custom<Record<string, string>>(
  (value) => isObject(value) && Object.values(value).every((entry) => typeof entry === 'string'),
  'Must be a map of strings.',
)

export interface BodyFault {
  kind: 'unknown' | 'missing' | 'invalid'
  /** Such as `nodePools[0].config`. For an unknown field, the path of the object that holds it. */
  path: string
  /** The value that was sent, or the name of the unknown field. */
  value: unknown
  message: string
}

/** Checks a body against a schema of `z.strictObject`s, after dropping nulls. Refusals are worded by `refuse`. */
export function checkBody<Schema extends z.ZodType>(
  schema: Schema,
  body: unknown,
  refuse: (fault: BodyFault) => ApiError = protoRefusal,
): z.output<Schema> {
  const sent = withoutNulls(body)
  const result = schema.safeParse(sent)
  if (result.success) return result.data
  const { issues } = result.error
  // A misspelt field also shows as a missing one; its own name is the better clue.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue)
  const place = { path: z.core.toDotPath(issue.path), message: issue.message }
  if (issue.code === 'unrecognized_keys') throw refuse({ ...place, kind: 'unknown', value: issue.keys[0] })
  const value = valueAt(sent, issue.path)
  throw refuse({ ...place, kind: value === undefined ? 'missing' : 'invalid', value })
}

/** The wording of Google's JSON-to-protobuf front end. */
export function protoRefusal({ kind, path, value, message }: BodyFault): ApiError {
  const field = snakeCase(path)
  const description = {
    unknown: `Invalid JSON payload received. Unknown name "${String(value)}"${field && ` at '${field}'`}: Cannot find field.`,
    missing: `Field '${field}' is required.`,
    invalid: `Invalid value at '${field}' (${message}), ${JSON.stringify(value)}`,
  }[kind]
  const violation = { '@type': 'type.googleapis.com/google.rpc.BadRequest', fieldViolations: [{ field, description }] }
  return new ApiError('INVALID_ARGUMENT', description, { details: [violation] })
}
