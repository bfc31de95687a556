import { createHash } from 'node:crypto'
import { drizzle } from 'drizzle-orm/node-postgres'
import pg from 'pg'
import { AppError, messageOf } from '@/lib/common/errors'
import type { Logger } from '@/lib/common/log'
import type { Driver, Session } from './driver'

const POOL_SIZE = 10
const LISTENER_CHECK_MS = 1_000
/** A paused replica must not keep its row locks for longer than its leases. */
const IDLE_TRANSACTION_LIMIT = '10s'

/** `plumbline_google`, `plumbline_emulator`, or a hash for any other endpoint. */
function schemaFor(targetKey: string): string {
  const hash = createHash('sha256').update(targetKey).digest('hex').slice(0, 16)
  return `plumbline_${/^[a-z]{1,20}$/.test(targetKey) ? targetKey : hash}`
}

function sessionOf(client: pg.Pool | pg.PoolClient): Session {
  return {
    db: drizzle(client),
    query: async <Row>(text: string, values?: unknown[]) =>
      ([await client.query(text, values)].flat().at(-1)?.rows ?? []) as Row[],
  }
}

export async function openPostgres(url: string, targetKey: string, log: Logger): Promise<Driver> {
  const schema = schemaFor(targetKey)
  const config = {
    connectionString: url,
    application_name: 'plumbline',
    connectionTimeoutMillis: 10_000,
    // A network that drops packets would otherwise hold a query for as long as TCP cares to.
    query_timeout: 120_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  }
  const pool = new pg.Pool({
    ...config,
    max: POOL_SIZE,
    onConnect: async (client) => {
      // The query that was using it fails too. Unheard, the event would end the process.
      client.on('error', () => undefined)
      await client.query(
        `set search_path to ${schema}; set timezone to 'UTC'; set idle_in_transaction_session_timeout to '${IDLE_TRANSACTION_LIMIT}'`,
      )
    },
  })
  pool.on('error', (err) => log.warn({ err }, 'An idle database connection was lost'))
  try {
    await pool.query('select 1')
  } catch (error) {
    await pool.end()
    const reason = messageOf(error) || String((error as NodeJS.ErrnoException).code)
    throw new AppError('unavailable', `PostgreSQL can't be reached (${reason}). Check DATABASE_URL.`)
  }

  const listener = new Listener(config, schema)
  return {
    ...sessionOf(pool),
    schema,
    shared: true,
    async transaction(work) {
      const client = await pool.connect()
      let broken = false
      try {
        await client.query('begin')
        const result = await work(sessionOf(client))
        const { command } = await client.query('commit')
        if (command !== 'COMMIT') throw new Error('The transaction was rolled back after an error inside it.')
        return result
      } catch (error) {
        await client.query('rollback').catch(() => (broken = true))
        throw error
      } finally {
        client.release(broken)
      }
    },
    listen: (hear) => listener.start(hear),
    close: async () => void (await Promise.all([listener.stop(), pool.end()])),
  }
}

/** A connection of its own for LISTEN, made again whenever it is lost. */
class Listener {
  #client?: pg.Client
  #timer?: NodeJS.Timeout

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly channel: string,
  ) {}

  async start(hear: (payload: string | undefined) => void): Promise<void> {
    await this.#connect(hear)
    this.#timer = setInterval(() => {
      if (!this.#client) void this.#connect(hear)
    }, LISTENER_CHECK_MS)
  }

  async #connect(hear: (payload: string | undefined) => void): Promise<void> {
    const client = (this.#client = new pg.Client(this.config))
    const drop = (): void => {
      if (this.#client === client) this.#client = undefined
      client.end().catch(() => undefined)
    }
    client.on('error', drop).on('notification', ({ payload }) => hear(payload))
    try {
      await client.connect()
      await client.query(`listen ${this.channel}`)
      hear(undefined)
    } catch {
      drop()
    }
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer)
    await this.#client?.end()
  }
}
