import ipaddr from 'ipaddr.js'
import { invalid } from './errors'

const ADDRESSES = 2 ** 32

function spanOf(cidr: string): { first: number; size: number } {
  const [address, prefix] = ipaddr.IPv4.parseCIDR(cidr)
  return { first: address.octets.reduce((sum, octet) => sum * 256 + octet), size: ADDRESSES / 2 ** prefix }
}

const dotted = (address: number): string => [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.')

export const prefixOf = (cidr: string): number => Number(cidr.split('/')[1])

export function checkCidr(field: string, cidr = ''): string {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr))
    throw invalid(`Invalid value for field "${field}": "${cidr}" is not a valid CIDR range.`)
  const { first, size } = spanOf(cidr)
  if (first % size !== 0) throw invalid(`Invalid value for field "${field}": "${cidr}" has bits set beyond its prefix.`)
  return cidr
}

export function overlaps(a: string, b: string): boolean {
  const [one, other] = [spanOf(a), spanOf(b)]
  return one.first < other.first + other.size && other.first < one.first + one.size
}

export function addressIn(cidr: string, offset: number): string {
  const { first, size } = spanOf(cidr)
  return dotted(first + (offset % size))
}

function freeRange(field: string, prefix: number, taken: string[]): string {
  // Automatic subnetworks hold 10.128.0.0/9, and people tend to pick the very start of 10.0.0.0/8 for their own.
  const { first, size } = spanOf('10.0.0.0/9')
  const step = Math.max(ADDRESSES / 2 ** prefix, 2 ** 12)
  for (let start = first + size - step; start >= first; start -= step) {
    const candidate = `${dotted(start)}/${prefix}`
    if (!taken.some((range) => overlaps(range, candidate))) return candidate
  }
  throw invalid(`The network has no free private range of size /${prefix} for "${field}".`)
}

/** A full range from a range or a bare mask such as `/20`. It is added to `taken`. */
export function claimRange(field: string, wanted: string, taken: string[]): string {
  const range = /^\/([12]?\d|3[0-2])$/.test(wanted)
    ? freeRange(field, prefixOf(wanted), taken)
    : checkCidr(field, wanted)
  const conflict = taken.find((other) => overlaps(other, range))
  if (conflict)
    throw invalid(`Invalid value for field "${field}": "${range}" conflicts with the existing range "${conflict}".`)
  taken.push(range)
  return range
}
