import { Temporal } from 'temporal-polyfill'
import { DAY_MS } from '../core/time'
import type { DeploymentSettings, RecurringSchedule } from './types'

const DAY_NAMES = ['SUNDAY', 'MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY']

/** No valid schedule rests longer: the longest gap, between two 31sts, is 62 days. */
const SEARCH_DAYS = 70

/** `day` is a calendar date, held as midnight UTC. */
function isRunDay({ frequency, weekly, monthly }: RecurringSchedule, day: number): boolean {
  const monthOf = (time: number): number => new Date(time).getUTCMonth()
  if (frequency === 'DAILY') return true
  if (frequency === 'WEEKLY') return DAY_NAMES[new Date(day).getUTCDay()] === weekly?.dayOfWeek
  if (!monthly?.weekDayOfMonth) {
    if (monthly?.monthDay === -1) return monthOf(day + DAY_MS) !== monthOf(day)
    return new Date(day).getUTCDate() === monthly?.monthDay
  }
  const { dayOfWeek, weekOrdinal, dayOffset = 0 } = monthly.weekDayOfMonth
  const anchor = day - dayOffset * DAY_MS
  if (DAY_NAMES[new Date(anchor).getUTCDay()] !== dayOfWeek) return false
  if (weekOrdinal === -1) return monthOf(anchor + 7 * DAY_MS) !== monthOf(anchor)
  return Math.ceil(new Date(anchor).getUTCDate() / 7) === weekOrdinal
}

/** The first run strictly after `after`, in epoch milliseconds. */
export function nextRunAfter(
  { oneTimeSchedule, recurringSchedule }: DeploymentSettings,
  after: number,
): number | undefined {
  if (!recurringSchedule) {
    const time = Date.parse(oneTimeSchedule?.executeTime ?? '')
    return time > after ? time : undefined
  }
  const { startTime, endTime, timeOfDay = {}, timeZone } = recurringSchedule
  const earliest = Math.max(after + 1, startTime ? Date.parse(startTime) : 0)
  const today = Math.floor(earliest / DAY_MS) * DAY_MS
  for (let day = today - 2 * DAY_MS; day < today + SEARCH_DAYS * DAY_MS; day += DAY_MS) {
    if (!isRunDay(recurringSchedule, day)) continue
    const date = new Date(day)
    const run = Temporal.ZonedDateTime.from({
      timeZone: timeZone?.id ?? 'UTC',
      year: date.getUTCFullYear(),
      month: date.getUTCMonth() + 1,
      day: date.getUTCDate(),
      hour: timeOfDay.hours,
      minute: timeOfDay.minutes,
      second: timeOfDay.seconds,
    }).epochMilliseconds
    if (run >= earliest) return endTime && run > Date.parse(endTime) ? undefined : run
  }
  return undefined
}
