export const WINDOW_STARTS = ['00:00', '04:00', '08:00', '12:00', '16:00', '20:00']

const MINUTES_PER_DAY = 24 * 60

/**
 * `8:00` and `13:00-5` as `08:00`. Google reads the suffix as arithmetic, not as a zone's offset: it documents `13:00-5`
 * and `08:00` as the same start. Other text is returned as it is.
 */
export function windowStartInUtc(text: string): string {
  const match = /^(\d{1,2}):([0-5]\d)(?::00)?([-+]\d{1,2})?$/.exec(text.trim())
  if (!match || Number(match[1]) > 23) return text
  const shifted = (Number(match[1]) + Number(match[3] ?? 0)) * 60 + Number(match[2])
  const minutes = ((shifted % MINUTES_PER_DAY) + MINUTES_PER_DAY) % MINUTES_PER_DAY
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':')
}
