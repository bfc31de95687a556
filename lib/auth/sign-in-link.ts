import type { Settings } from '@/lib/settings'
import { deriveKey, sameSecret } from './secrets'

type Keys = Pick<Settings, 'secret' | 'targetKey'>

/** Short, because a terminal's output often ends up in a log. */
export const LINK_MINUTES = 60

/** A link that signs in as the console's owner. It is signed, not stored, so every replica takes it. */
export function signInLink(keys: Keys, origin: string, now: number = Date.now()): string {
  return `${origin}/sign-in?key=${keyUntil(keys, now + LINK_MINUTES * 60_000)}`
}

export function isValidSignInKey(keys: Keys, key: string, now: number = Date.now()): boolean {
  const expiry = Number.parseInt(key, 36)
  return expiry > now && sameSecret(key, keyUntil(keys, expiry))
}

function keyUntil(keys: Keys, expiry: number): string {
  return `${expiry.toString(36)}.${deriveKey(keys, `sign-in until ${expiry}`)}`
}
