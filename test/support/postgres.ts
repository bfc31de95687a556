import { execFileSync, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { sparePort } from '@/scripts/support/ports.js'
import { findPostgres } from '@/scripts/support/postgres.js'

/** For `describe.skipIf`. `npm test` installs a server where it can, and says when it skipped. */
export const skipsPostgres = !findPostgres() && !process.env.REQUIRE_POSTGRES

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']))
  return { uid: id('-u'), gid: id('-g') }
}

/** A real server of its own, on loopback, in a temporary folder. */
export class TestPostgres {
  readonly #user = unprivilegedUser()
  readonly #folder = mkdtempSync(join(tmpdir(), 'plumbline-postgres-'))
  readonly #abandon = () => void this.#server?.kill('SIGQUIT')
  #server?: ChildProcess
  #databases = 0

  private constructor(
    private readonly programs: string,
    private readonly port: number,
  ) {}

  static async start(): Promise<TestPostgres> {
    const programs = findPostgres()
    if (!programs) throw new Error('No PostgreSQL server was found. Set POSTGRES_BIN to the folder with initdb.')
    const postgres = new TestPostgres(programs, await sparePort())
    postgres.#initialise()
    await postgres.resume()
    return postgres
  }

  #initialise(): void {
    if (this.#user) chownSync(this.#folder, this.#user.uid, this.#user.gid)
    const flags = ['-D', this.#folder, '-U', 'plumbline', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync']
    execFileSync(join(this.programs, 'initdb'), flags, { ...this.#user, cwd: this.#folder, stdio: 'pipe' })
    process.once('exit', this.#abandon)
  }

  #url(database: string): string {
    return `postgres://plumbline@127.0.0.1:${this.port}/${database}`
  }

  async #run(sql: string): Promise<void> {
    const client = new pg.Client(this.#url('postgres'))
    await client.connect()
    await client.query(sql).finally(() => client.end())
  }

  /** The URL of a new, empty database. */
  async newDatabase(): Promise<string> {
    const name = `test_${++this.#databases}`
    await this.#run(`create database ${name}`)
    return this.#url(name)
  }

  async resume(): Promise<void> {
    const settings = [`port=${this.port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off']
    const flags = ['-D', this.#folder, ...settings.flatMap((setting) => ['-c', setting])]
    const server = spawn(join(this.programs, 'postgres'), flags, { ...this.#user, cwd: this.#folder })
    let log = ''
    server.stderr.on('data', (text) => (log = (log + text).slice(-4_000)))
    this.#server = server
    const isDown = () => this.#run('select 1').catch(() => true)
    while (await isDown()) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`)
      await sleep(50)
    }
  }

  /** Cuts every connection and stops, keeping the data. */
  async halt(): Promise<void> {
    const server = this.#server
    this.#server = undefined
    if (server?.kill('SIGINT')) await once(server, 'exit')
  }

  async close(): Promise<void> {
    await this.halt()
    process.off('exit', this.#abandon)
    rmSync(this.#folder, { recursive: true, force: true })
  }
}
