import { Temporal } from 'temporal-polyfill'
import { DAY } from '@/lib/common/time'

/** A zone's offset around one day, and the instant at which it changes, if it does. */
interface Offsets {
  before: number
  after: number
  changesAt: number
}

// Asking Temporal about each firing would be slow for a plan of 1,000 schedules, which mostly share their days.
const known = new Map<string, Map<number, Offsets>>()
const MOST_DAYS_KNOWN = 1000

function lookUpOffsets(timeZone: string, day: number): Offsets {
  const at = (instant: number): Temporal.ZonedDateTime =>
    Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone)
  const [first, last] = [at((day - 1) * DAY), at((day + 2) * DAY)]
  const [before, after] = [first.offsetNanoseconds / 1e6, last.offsetNanoseconds / 1e6]
  const changesAt = before === after ? undefined : first.getTimeZoneTransition('next')?.epochMilliseconds
  return { before, after, changesAt: changesAt ?? Infinity }
}

function offsetsAround(timeZone: string, time: number): Offsets {
  const day = Math.floor(time / DAY)
  const days = known.get(timeZone) ?? new Map<number, Offsets>()
  const remembered = days.get(day)
  if (remembered) return remembered
  const offsets = lookUpOffsets(timeZone, day)
  if (days.size >= MOST_DAYS_KNOWN) days.clear()
  known.set(timeZone, days.set(day, offsets))
  return offsets
}

/** What the zone's clocks show at an instant, as the milliseconds at which clocks in UTC show the same. */
export function wallClockAt(instant: number, timeZone: string): number {
  const { before, after, changesAt } = offsetsAround(timeZone, instant)
  return instant + (instant < changesAt ? before : after)
}

/** The reverse. As Google has it, a skipped time is moved on by the gap, and a repeated one is its first pass. */
export function instantOf(wallClock: number, timeZone: string): number {
  const { before, after, changesAt } = offsetsAround(timeZone, wallClock)
  return wallClock - (wallClock - Math.max(before, after) >= changesAt ? after : before)
}
