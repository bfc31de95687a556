import type { LoggedRequest } from './schemas'

const KEPT_READS = 2_000
const KEPT_WRITES = 50_000
const KEPT_BODY_CHARACTERS = 64 * 1024 * 1024

/** The latest requests. Reads and writes are bounded apart, so that polling never pushes a write out. */
export class RequestLog {
  #reads: LoggedRequest[] = []
  #writes: { request: LoggedRequest; size: number }[] = []
  #bodyCharacters = 0
  #sequence = 0
  droppedWrites = 0

  add(entry: Omit<LoggedRequest, 'sequence'>, write?: { size: number }): LoggedRequest {
    const request = { sequence: ++this.#sequence, ...entry }
    if (!write) {
      if (this.#reads.push(request) > KEPT_READS) this.#reads.shift()
      return request
    }
    this.#writes.push({ request, size: write.size })
    this.#bodyCharacters += write.size
    while (this.#writes.length > KEPT_WRITES || this.#bodyCharacters > KEPT_BODY_CHARACTERS) {
      this.#bodyCharacters -= this.#writes.shift()?.size ?? 0
      this.droppedWrites++
    }
    return request
  }

  /** Oldest first. */
  list(only?: 'reads' | 'writes'): LoggedRequest[] {
    const writes = only === 'reads' ? [] : this.#writes.map(({ request }) => request)
    return [...(only === 'writes' ? [] : this.#reads), ...writes].sort((a, b) => a.sequence - b.sequence)
  }

  clear(): void {
    this.#reads = []
    this.#writes = []
    this.#bodyCharacters = this.droppedWrites = 0
  }
}
