import { LRUCache } from 'lru-cache'
import { CLIENT_ADDRESS_HEADER } from '@/lib/common/request-path'
import { hashSecret } from './secrets'

export const MOST_GUESSES = 30
const WINDOW_MS = 60_000
const MOST_REMEMBERED = 10_000

export function clientAddress(headers: Headers): string {
  return headers.get(CLIENT_ADDRESS_HEADER) ?? ''
}

/** Limits how fast one address can guess. Each replica counts for itself. */
export class Throttle {
  readonly #guesses = new LRUCache<string, { until: number; wrong: Set<string> }>({ max: MOST_REMEMBERED })
  readonly #proven = new LRUCache<string, true>({ max: MOST_REMEMBERED })

  /** A secret that has worked from the address before is no guess, so a guesser can't lock out a neighbour. */
  blocks(address: string, secret: string, now: number = Date.now()): boolean {
    const { until = 0, wrong } = this.#guesses.get(address) ?? {}
    return until > now && (wrong?.size ?? 0) >= MOST_GUESSES && !this.#proven.has(`${address} ${hashSecret(secret)}`)
  }

  /** Only different secrets count: a script with one old token is not guessing. Says whether this one was new. */
  noteWrong(address: string, secret: string, now: number = Date.now()): boolean {
    const earlier = this.#guesses.get(address)
    const guesses = earlier && earlier.until > now ? earlier : { until: now + WINDOW_MS, wrong: new Set<string>() }
    this.#guesses.set(address, guesses)
    const before = guesses.wrong.size
    return before < MOST_GUESSES && guesses.wrong.add(hashSecret(secret)).size > before
  }

  noteRight(address: string, secret: string): void {
    this.#proven.set(`${address} ${hashSecret(secret)}`, true)
  }
}
