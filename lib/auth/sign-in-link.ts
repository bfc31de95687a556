import type { Settings } from '@/lib/settings'
import { deriveKey, sameSecret, sign } from './secrets'

/** Short, because a terminal's output often ends up in a log. */
export const LINK_MINUTES = 60

export function linkSecretOf(settings: Pick<Settings, 'secret' | 'targetKey'>): string {
  return deriveKey(settings, 'sign-in links')
}

/** A link that signs in as the console's owner. It is signed, not stored, so every replica takes it. */
export function signInLink(linkSecret: string, origin: string, now: number = Date.now()): string {
  return `${origin}/sign-in?key=${keyUntil(linkSecret, now + LINK_MINUTES * 60_000)}`
}

export function isValidSignInKey(linkSecret: string, key: string, now: number = Date.now()): boolean {
  const expiry = Number.parseInt(key, 36)
  return expiry > now && sameSecret(key, keyUntil(linkSecret, expiry))
}

function keyUntil(linkSecret: string, expiry: number): string {
  // Hex, because terminals leave a last hyphen out of a link.
  return `${expiry.toString(36)}.${Buffer.from(sign(linkSecret, String(expiry)), 'base64url').toString('hex', 0, 20)}`
}
