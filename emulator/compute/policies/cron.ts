import { CronExpressionParser } from 'cron-parser'

// cron-parser also knows L, #, H and ?, which Google does not.
const FIELD = /^(?:[\d*,/-]|SUN|MON|TUE|WED|THU|FRI|SAT|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)+$/i

/** Five fields, with a single minute: Google starts or stops a VM at most once an hour. */
export function isCron(text: string): boolean {
  const fields = text.trim().split(/\s+/)
  if (fields.length !== 5 || !fields.every((field) => FIELD.test(field))) return false
  try {
    return CronExpressionParser.parse(text).fields.minute.values.length === 1
  } catch {
    return false
  }
}

/** The first time after `after`, or Infinity if there is none. */
export function nextFiring(cron: string | undefined, timeZone: string, after: number): number {
  if (!cron) return Infinity
  const expression = CronExpressionParser.parse(cron, { tz: timeZone, currentDate: new Date(after) })
  return expression.hasNext() ? expression.next().getTime() : Infinity
}
