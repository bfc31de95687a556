import { MINUTE } from '@/lib/common/time'
import { backoffMs } from './backoff'
import { GoogleError, isGoogleError } from './errors'

const PAUSES = { firstMs: 200, longestMs: 4_000 }
/** With this many calls at a time and no refusal, the brake is off. */
const FULL_WIDTH = 32
/** A refusal comes at once, so a call that is still out after this long, as a `wait` is, was let in. */
const ADMITTED_MS = 1_000
/** GKE's limit on one cluster's operations is a 429 too, but says nothing about other calls. */
const ONE_CLUSTER = /too many operations/i

export interface Waiting {
  signal?: AbortSignal
  /** Goes after everyone else. */
  background?: boolean
  /** On the clock of `performance.now`. The wait fails once Google is known to refuse until then. */
  giveUpAt?: number
}

interface Waiter extends Waiting {
  end(error?: unknown): void
}

/** A refusal under a rate quota: Google's own, or a repeat of it for a call that was held back. */
export class QuotaRefusal extends GoogleError {
  constructor(
    { words, httpStatus, retryAfterMs }: GoogleError,
    /** Resolves when it is worth trying again. */
    readonly turn: (waiting: Waiting) => Promise<void>,
  ) {
    super({ failure: 'rate-limit', words, httpStatus, retryAfterMs })
  }
}

export function isQuotaRefusal(error: unknown): error is QuotaRefusal {
  return isGoogleError(error) && 'turn' in error
}

/**
 * Backs off for all the calls of one quota together. A refusal stops them; one call at a time then tries, after ever
 * longer pauses; once it gets in, the rest follow at half the brake's width, which grows by one every second round.
 * It goes by refusals, which come despite the pace when other programs draw on the same quota.
 */
export class Brake {
  /** Unset while the brake is off. */
  #refusal?: QuotaRefusal
  #refusedAt = -Infinity
  #closedUntil = 0
  #failures = 0
  #isProbing = false
  #width = FULL_WIDTH
  #inFlight = 0
  /** When each waiter was woken that has not come back with its call yet. */
  #invited: number[] = []
  #waiters: Waiter[] = []
  #timer?: NodeJS.Timeout

  /** Sends now or throws a `QuotaRefusal`. It never waits, since what was checked before a write would grow old. */
  async run<Result>(send: () => Promise<Result>, background = false): Promise<Result> {
    if (this.#refusal) {
      const givesWay = background && this.#waiters.some((waiter) => !waiter.background)
      this.#invited.shift()
      if (givesWay || this.#room() <= 0) {
        this.#wake()
        throw this.#refusal
      }
    }
    const sentAt = performance.now()
    const release = this.#refusal && this.#occupy(sentAt)
    try {
      const result = await send()
      this.#noteAnswered(sentAt)
      return result
    } catch (error) {
      if (!isGoogleError(error)) throw error
      if (error.failure === 'rate-limit' && !ONE_CLUSTER.test(error.words)) throw this.#noteRefused(error, sentAt)
      if (error.httpStatus) this.#noteAnswered(sentAt)
      throw error
    } finally {
      release?.()
      this.#wake()
    }
  }

  #room(): number {
    if (!this.#refusal) return Infinity
    if (performance.now() < this.#closedUntil) return 0
    return (this.#isProbing ? 1 : Math.floor(this.#width)) - this.#inFlight
  }

  #occupy(sentAt: number): () => void {
    let isHeld = true
    this.#inFlight++
    const release = (): void => {
      clearTimeout(timer)
      if (isHeld) this.#inFlight--
      isHeld = false
    }
    const timer = setTimeout(() => {
      release()
      if (sentAt > this.#refusedAt) this.#isProbing = false
      this.#wake()
    }, ADMITTED_MS)
    return release
  }

  #noteAnswered(sentAt: number): void {
    if (!this.#refusal || sentAt <= this.#refusedAt) return
    this.#failures = 0
    this.#isProbing = false
    this.#width += 0.5 / this.#width
    if (this.#width >= FULL_WIDTH) this.#refusal = undefined
  }

  #noteRefused(error: GoogleError, sentAt: number): QuotaRefusal {
    const refusal = new QuotaRefusal(error, (waiting) => this.#turn(waiting))
    // Calls that were already on their way bring no news.
    if (sentAt <= this.#refusedAt) return refusal
    if (this.#failures++ === 0) this.#width = Math.max(1, this.#width / 2)
    this.#refusal = refusal
    this.#refusedAt = performance.now()
    this.#closedUntil =
      this.#refusedAt + Math.max(Math.min(error.retryAfterMs ?? 0, MINUTE), backoffMs(PAUSES, this.#failures))
    this.#isProbing = true
    this.#invited = []
    return refusal
  }

  #turn(waiting: Waiting): Promise<void> {
    const { signal } = waiting
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const abort = (): void => {
        waiter.end(signal?.reason)
        this.#wake()
      }
      const waiter: Waiter = {
        ...waiting,
        end: (error) => {
          signal?.removeEventListener('abort', abort)
          this.#waiters = this.#waiters.filter((other) => other !== waiter)
          if (error) reject(error as Error)
          else resolve()
        },
      }
      signal?.addEventListener('abort', abort)
      this.#waiters.push(waiter)
      this.#wake()
    })
  }

  #wake(): void {
    clearTimeout(this.#timer)
    if (this.#waiters.length === 0) return
    const now = performance.now()
    const isClosed = now < this.#closedUntil
    for (const waiter of this.#waiters) {
      if (isClosed && (waiter.giveUpAt ?? Infinity) < this.#closedUntil) waiter.end(this.#refusal)
    }
    // A waiter may never come back: its change can turn out stale, or share another's read.
    this.#invited = this.#invited.filter((at) => now - at < ADMITTED_MS)
    while (this.#room() > this.#invited.length) {
      const next = this.#waiters.find((waiter) => !waiter.background) ?? this.#waiters[0]
      if (!next) return
      this.#invited.push(now)
      next.end()
    }
    if (this.#waiters.length === 0) return
    this.#timer = setTimeout(() => this.#wake(), isClosed ? this.#closedUntil - now : ADMITTED_MS)
  }
}
