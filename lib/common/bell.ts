/** Lets one loop sleep until something happens. A ring while it is awake ends its next sleep at once. */
export class Bell {
  #rung = false
  #wake?: () => void

  readonly ring = (): void => {
    this.#rung = true
    this.#wake?.()
  }

  /** Returns on a ring, after `limitMs`, or when the signal aborts. */
  async wait(limitMs: number, signal: AbortSignal): Promise<void> {
    if (!this.#rung && !signal.aborted) {
      const timer = setTimeout(this.ring, limitMs)
      signal.addEventListener('abort', this.ring)
      await new Promise<void>((resolve) => (this.#wake = resolve))
      clearTimeout(timer)
      signal.removeEventListener('abort', this.ring)
    }
    this.#rung = false
  }
}
