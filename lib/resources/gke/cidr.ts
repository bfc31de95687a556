import type { Json } from '@/lib/common/json'
import type { Check } from '../model/schemas'

interface Range {
  first: number
  size: number
  prefix: number
}

function parseRange(text: string): Range | undefined {
  const match = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\/(\d{1,2})$/.exec(text)
  const octets = match?.slice(1, 5).map(Number) ?? []
  const prefix = Number(match?.[5])
  if (!match || prefix > 32 || octets.some((octet) => octet > 255)) return undefined
  return { first: octets.reduce((sum, octet) => sum * 256 + octet, 0), size: 2 ** (32 - prefix), prefix }
}

/** A size without an address, like `/20`, for which Google picks the range. */
function isBareMask(text: string): boolean {
  return /^\/([12]?\d|3[0-2])$/.test(text)
}

/** Whether the range that Google picked is one that was asked for, by its size or by naming none. */
export function rangeSatisfies(live: Json, wanted: Json): boolean {
  return !wanted || (typeof wanted === 'string' && isBareMask(wanted) && String(live).endsWith(wanted))
}

export function rangesOverlap(a: string, b: string): boolean {
  const [one, other] = [parseRange(a), parseRange(b)]
  return Boolean(one && other && one.first < other.first + other.size && other.first < one.first + one.size)
}

/** Checks an IPv4 range. Empty text leaves it to Google. */
export function checkRange({ prefix, bareMask }: { prefix?: number; bareMask?: boolean } = {}): Check<string> {
  return (text) => {
    if (text === '' || (bareMask && isBareMask(text))) return undefined
    const range = parseRange(text)
    if (!range) return `must be an IPv4 range like 10.8.0.0/${prefix ?? 16}${bareMask ? ', or a size like /20' : ''}.`
    if (prefix !== undefined && range.prefix !== prefix) return `must be a /${prefix} range.`
    const first = range.first - (range.first % range.size)
    const address = [24, 16, 8, 0].map((shift) => (first >>> shift) & 255).join('.')
    return first === range.first
      ? undefined
      : `must start at the first address of its range: ${address}/${range.prefix}.`
  }
}
