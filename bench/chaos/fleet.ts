import { setTimeout as sleep } from 'node:timers/promises'
import type { RawAnswer } from '@/test/support/emulator'
import { Replica, type ReplicaOptions } from '@/test/support/replica'

/** A paused replica takes requests and doesn't answer. */
const REQUEST_LIMIT_MS = 10_000

/** The consoles under test, as a client behind a load balancer meets them: any may be gone at any moment. */
export class Fleet {
  readonly #replicas: (Replica | undefined)[] = []
  #turn = 0
  /** What the consoles wrote before ending without being told to. */
  readonly crashes: string[] = []

  constructor(
    private readonly options: ReplicaOptions,
    readonly size: number,
    private readonly signal: AbortSignal,
  ) {}

  async start(slot: number): Promise<void> {
    const replica = (this.#replicas[slot] = await Replica.start(this.options))
    void replica.program.exit.then(() => this.#replicas[slot] === replica && this.crashes.push(replica.program.stderr))
  }

  async kill(slot: number): Promise<void> {
    const replica = this.#replicas[slot]
    this.#replicas[slot] = undefined
    await replica?.kill()
  }

  async killWhileStarting(afterMs: number): Promise<void> {
    const program = await Replica.launch(this.options)
    await sleep(afterMs)
    await program.stop('SIGKILL')
  }

  async pause(slot: number, ms: number): Promise<void> {
    this.#replicas[slot]?.pause()
    await sleep(ms)
    this.#replicas[slot]?.resume()
  }

  /** Asks until a console gives an answer that is no server error. */
  async api(method: string, path: string, body?: unknown): Promise<RawAnswer> {
    for (;;) {
      const answer = await this.#next()
        ?.api(method, path, body, AbortSignal.timeout(REQUEST_LIMIT_MS))
        .catch(() => undefined)
      if (answer && answer.status < 500) return answer
      await sleep(100, undefined, { signal: this.signal })
    }
  }

  /** Reads a stream until it ends or breaks. */
  async drain(path: string): Promise<void> {
    await this.#next()
      ?.fetch('GET', path, undefined, AbortSignal.timeout(REQUEST_LIMIT_MS))
      .then((response) => response.text())
      .catch(() => undefined)
  }

  #next(): Replica | undefined {
    const live = this.#replicas.filter(Boolean)
    return live[this.#turn++ % live.length]
  }

  async close(): Promise<void> {
    await Promise.all(this.#replicas.map((_, slot) => this.kill(slot)))
  }
}
