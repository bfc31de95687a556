import { createHash, randomBytes } from 'node:crypto'

/** A 64-bit id as a decimal string. Like Google's, it is too big for a JavaScript number. */
export function numericId(from?: string): string {
  const bytes = from === undefined ? randomBytes(8) : createHash('sha256').update(from).digest()
  return String((bytes.readBigUInt64BE() >> 1n) | (1n << 60n))
}

/** Eight bytes in base64 that change when the value does. */
export function fingerprintOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest().subarray(0, 8).toString('base64')
}
