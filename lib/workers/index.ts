import { setMaxListeners } from 'node:events'
import { extname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { MessageChannel } from 'node:worker_threads'
import pLimit, { type LimitFunction } from 'p-limit'
import { Piscina } from 'piscina'
import { invalid, type AppError } from '@/lib/common/errors'
import type { Logger } from '@/lib/common/log'
import { toWire } from '@/lib/common/outcome'
import { endingWith } from '@/lib/common/signals'
import { withCommas } from '@/lib/common/words'
import type { Gcp } from '@/lib/gcp'
import { abandoned, settle, valueOf, type FromWorker, type Order, type ReadAnswer, type Settled } from './messages'
import type { Tasks } from './tasks'

export interface WorkerLimits {
  /** Of work on one task. Waiting for Google doesn't count. */
  busyMs: number
  /** The same among the quick tasks. One that needs more starts again among the large. */
  quickMs: number
  heapMib: number
  /** A thread without work ends after this, unless it is its lane's last. */
  idleMs: number
}

export interface Asker {
  person: string
  /** Whether the input is short. That doesn't prove it cheap. */
  looksQuick?: boolean
  signal?: AbortSignal
}

type Lane = 'quick' | 'large'

const LIMITS: WorkerLimits = { busyMs: 60_000, quickMs: 2000, heapMib: 1024, idleMs: 60_000 }
/** Short files that stand for large plans hold quick threads for a while, so some are to spare. */
const THREADS = { quick: 4, large: 2 }
const QUICK_THREADS_A_PERSON = 2
/** With more, first touching the memory costs a large plan more time than collecting less often saves. */
const YOUNG_MIB = 48
const WATCH_EVERY_MS = 100
/** An abandoned task mostly ends at its next read, which saves starting another thread. */
const GRACE_MS = 500

const EXTENSION = extname(import.meta.url)
/** In the bundle, the worker is an entry beside this code. */
const WORKER_FILE = EXTENSION === '.ts' ? 'worker-from-source.js' : `worker${EXTENSION}`

function pastLimit(limit: string): AppError {
  return invalid([{ message: `Planning this takes more than the limit of ${limit}. Split it into several plans.` }])
}

/** Threads for work that would hold up other requests. None starts before it is needed. */
export class Workers {
  readonly #pools = new Map<Lane, Piscina<Order, Settled<unknown>>>()
  readonly #shares = new Map<string, LimitFunction>()
  readonly #stopping = new AbortController()
  readonly #limits: WorkerLimits

  constructor(
    private readonly gcp: Gcp,
    private readonly log: Logger,
    limits?: Partial<WorkerLimits>,
  ) {
    this.#limits = { ...LIMITS, ...limits }
    setMaxListeners(0, this.#stopping.signal)
  }

  /** Throws `invalid` past the limits of time and memory. */
  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[1],
    { person, looksQuick, signal }: Asker,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const { quickMs, busyMs } = this.#limits
    const order = { task, input, person }
    const settled =
      (looksQuick && (await this.#shareOf(person)(() => this.#attempt('quick', quickMs, order, signal)))) ||
      (await this.#attempt('large', busyMs, order, signal))
    if (!settled) throw pastLimit(`${busyMs / 1000} seconds of work`)
    return valueOf(settled) as Awaited<ReturnType<Tasks[Name]>>
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()))
  }

  #shareOf(person: string): LimitFunction {
    const share = this.#shares.get(person) ?? pLimit(QUICK_THREADS_A_PERSON)
    this.#shares.set(person, share)
    return share
  }

  #poolOf(lane: Lane): Piscina<Order, Settled<unknown>> {
    const known = this.#pools.get(lane)
    if (known) return known
    const pool = new Piscina<Order, Settled<unknown>>({
      filename: fileURLToPath(new URL(WORKER_FILE, import.meta.url)),
      // Starting one takes several times as long as most tasks do, and an idle one's heap shrinks by itself.
      minThreads: 1,
      maxThreads: THREADS[lane],
      idleTimeout: this.#limits.idleMs,
      resourceLimits: { maxOldGenerationSizeMb: this.#limits.heapMib, maxYoungGenerationSizeMb: YOUNG_MIB },
      // Waiting on an atomic would count as work, and hold up the answers to reads.
      atomics: 'disabled',
      execArgv: [],
    })
    pool.on('error', (error: unknown) => this.log.warn({ err: error }, 'An idle worker thread failed'))
    this.#pools.set(lane, pool)
    return pool
  }

  /** Gives nothing if the task was busy for longer than `mostMs`. */
  async #attempt(
    lane: Lane,
    mostMs: number,
    order: Omit<Order, 'port'>,
    signal: AbortSignal | undefined,
  ): Promise<Settled<unknown> | undefined> {
    if (signal?.aborted || this.#stopping.signal.aborted) throw abandoned()
    const pool = this.#poolOf(lane)
    const gcp = this.gcp.actingFor(order.person)
    const { port1: ours, port2: port } = new MessageChannel()
    const wanted = endingWith(this.#stopping.signal, ...(signal ? [signal] : []))
    setMaxListeners(0, wanted.signal)
    const kill = new AbortController()
    let timer: NodeJS.Timeout | undefined

    wanted.signal.addEventListener('abort', () => {
      ours.close()
      clearTimeout(timer)
      timer = setTimeout(() => kill.abort(), GRACE_MS)
    })
    ours.on('message', (message: FromWorker) => {
      if (wanted.signal.aborted) return
      if ('startedOn' in message) {
        const clock = pool.threads.find(({ threadId }) => threadId === message.startedOn)?.performance
        const start = clock?.eventLoopUtilization()
        timer = setInterval(() => {
          if (clock && clock.eventLoopUtilization(start).active > mostMs) kill.abort()
        }, WATCH_EVERY_MS)
        return
      }
      const read = (): Promise<unknown> =>
        'cluster' in message
          ? gcp.kubernetes(message.cluster, message.options)
          : gcp.read(message.request, { ...message.options, signal: wanted.signal }).then(toWire)
      void settle(read).then((settled) => ours.postMessage({ id: message.id, settled } satisfies ReadAnswer))
    })

    try {
      const settled = await pool.run({ ...order, port }, { signal: kill.signal, transferList: [port] as never })
      if (wanted.signal.aborted) throw abandoned()
      return settled
    } catch (error) {
      if (wanted.signal.aborted) throw abandoned()
      if (kill.signal.aborted) return undefined
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error
      throw pastLimit(`${withCommas(this.#limits.heapMib)} MiB of memory`)
    } finally {
      wanted.abort()
      clearTimeout(timer)
    }
  }
}
