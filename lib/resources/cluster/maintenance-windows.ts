import * as rrule from 'rrule'
import type { JsonObject } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { DAY, HOUR } from '@/lib/common/time'
import { WINDOW } from './paths'

// Node loads the package's CommonJS build, which has only a default export. Bundlers take its ES module.
const { RRule } = (Reflect.get(rrule, 'default') ?? rrule) as typeof rrule

const DAILY_WINDOW_MS = 4 * HOUR

export interface Period {
  start: Date
  end: Date
}

function scheduleOf(spec: JsonObject, from: Date): { first: Date; lengthMs: number; recurrence: string } | undefined {
  const daily = textAt(spec, `${WINDOW}.dailyMaintenanceWindow.startTime`)
  if (daily) {
    const dayBefore = new Date(from.getTime() - DAY).toISOString().slice(0, 10)
    return { first: new Date(`${dayBefore}T${daily}:00Z`), lengthMs: DAILY_WINDOW_MS, recurrence: 'FREQ=DAILY' }
  }
  const recurrence = textAt(spec, `${WINDOW}.recurringWindow.recurrence`)
  const [first, end] = ['startTime', 'endTime'].map(
    (key) => new Date(textAt(spec, `${WINDOW}.recurringWindow.window.${key}`) ?? ''),
  )
  const lengthMs = Number(end) - Number(first)
  return first && recurrence && lengthMs > 0 ? { first, lengthMs, recurrence } : undefined
}

/** The rule's options, or `undefined` for text that isn't one that GKE takes. */
function parseRecurrence(recurrence: string): Partial<rrule.Options> | undefined {
  try {
    const options = RRule.parseString(recurrence)
    return options.freq !== undefined && options.freq <= RRule.DAILY && options.interval !== 0 ? options : undefined
  } catch {
    return undefined
  }
}

/** A cluster's maintenance windows that touch the span, earliest first. Exclusions are not taken off. */
export function maintenanceWindowsBetween(spec: JsonObject, from: Date, to: Date): Period[] {
  const schedule = scheduleOf(spec, from)
  const options = schedule && parseRecurrence(schedule.recurrence)
  if (!schedule || !options) return []
  const { first, lengthMs } = schedule
  const until = options.until && options.until < to ? options.until : to
  return new RRule({ ...options, dtstart: first, until })
    .between(new Date(from.getTime() - lengthMs), to)
    .map((start) => ({ start, end: new Date(start.getTime() + lengthMs) }))
}
