import { clockText, HOUR, MINUTE } from '@/lib/common/time'

export const WINDOW_STARTS = ['00:00', '04:00', '08:00', '12:00', '16:00', '20:00']

/**
 * `8:00` and `13:00-5` as `08:00`. Google reads the suffix as arithmetic, not as a zone's offset: it documents `13:00-5`
 * and `08:00` as the same start. Other text is returned as it is.
 */
export function windowStartInUtc(text: string): string {
  const match = /^(\d{1,2}):([0-5]\d)(?::00)?([-+]\d{1,2})?$/.exec(text.trim())
  if (!match || Number(match[1]) > 23) return text
  return clockText((Number(match[1]) + Number(match[3] ?? 0)) * HOUR + Number(match[2]) * MINUTE)
}
