import { createHash, createHmac, timingSafeEqual } from 'node:crypto'

/** Takes the same time wherever the texts differ. */
export function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return timingSafeEqual(digest(given), digest(expected))
}

/** A key for one purpose and one target, so that nothing signed for the emulator counts for Google. */
export function deriveKey({ secret, targetKey }: { secret: string; targetKey: string }, purpose: string): string {
  return sign(secret, `${targetKey}\n${purpose}`)
}

export function sign(secret: string, text: string): string {
  return createHmac('sha256', secret).update(text).digest('base64url')
}
