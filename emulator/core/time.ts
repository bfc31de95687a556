export const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS

/** A name from the IANA database, in any letter case; not an offset. */
export function isTimeZone(name: string): boolean {
  try {
    return /^[A-Za-z]/.test(name) && Boolean(new Intl.DateTimeFormat('en-US', { timeZone: name }))
  } catch {
    return false
  }
}
