import { createHash, createHmac, timingSafeEqual } from 'node:crypto'

/** Takes the same time wherever the texts differ. */
export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(hashSecret(given)), Buffer.from(hashSecret(expected)))
}

/** A fast hash will do, because what is stored this way is random and long. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex')
}

/** A key for one purpose and one target, so that nothing signed for the emulator counts for Google. */
export function deriveKey({ secret, targetKey }: { secret: string; targetKey: string }, purpose: string): string {
  return sign(secret, `${targetKey}\n${purpose}`)
}

export function sign(secret: string, text: string): string {
  return createHmac('sha256', secret).update(text).digest('base64url')
}
