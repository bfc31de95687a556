import { z } from 'zod'
import { AppError } from './errors'
import type { Problem } from './problem'
import { listed, quoted } from './words'

const MOST_PROBLEMS = 100

/** The text of an instant, in the years that the database can hold. */
export const storableTime = z.iso
  .datetime({ offset: true, error: 'Use a time like 2027-03-01T00:00:00Z.' })
  .refine((text) => {
    const year = new Date(text).getUTCFullYear()
    return !(year < 1 || year > 9999)
  }, 'Use a time in the years 1 to 9999.')

/** Where zod's own words name no remedy. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined)
    return `This is required: give a value of type ${issue.expected}.`
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined
  const known = Object.keys(issue.inst.shape)
  const remedy = known.length > 0 ? `The fields are ${listed(known, 'and', 20)}.` : 'It takes none.'
  return `There is no field ${listed(issue.keys.map(quoted), 'or')}. ${remedy}`
}

/** The value as the schema gives it, or a refusal that names each wrong field. */
export function checkInput<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input, { error: explain })
  if (result.success) return result.data
  const problems = result.error.issues.slice(0, MOST_PROBLEMS).map(({ path, message }): Problem => {
    return path.length > 0 ? { path: z.core.toDotPath(path), message } : { message }
  })
  const places = problems.map(({ path }) => path ?? 'the body')
  throw new AppError('invalid', `The request is not valid: check ${listed([...new Set(places)])}.`, problems)
}
