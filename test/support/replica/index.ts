import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { build, type BuildOptions } from 'esbuild'
import type { Timing } from '@/lib/engine/run/timing'
import { modulesBundle } from '@/scripts/support/bundle-cli.js'
import { ROOT } from '@/scripts/support/shell.js'
import type { RawAnswer } from '../emulator'
import { Program } from '../program'

export interface ReplicaOptions {
  endpoint: string
  dataDir: string
  databaseUrl?: string
  timing?: Partial<Timing>
}

const TOKEN = 'admin-token-for-replicas'
let bundled: Promise<string> | undefined

async function bundle(): Promise<string> {
  // Below node_modules, where the packages that stay external are found.
  const outdir = join(ROOT, 'node_modules/.cache/plumbline', `replica-${process.pid}`)
  const options = modulesBundle({ main: 'test/support/replica/main.ts' }, outdir) as BuildOptions
  await build({ ...options, outExtension: { '.js': '.mjs' } })
  process.once('exit', () => rmSync(outdir, { recursive: true, force: true }))
  return join(outdir, 'main.mjs')
}

/** A console in a process of its own, reached over HTTP. */
export class Replica {
  private constructor(
    readonly program: Program,
    readonly url: string,
  ) {}

  /** Starts the process, and doesn't wait for it. */
  static async launch({ endpoint, dataDir, databaseUrl, timing = {} }: ReplicaOptions): Promise<Program> {
    const env = {
      PLUMBLINE_GOOGLE_ENDPOINT: endpoint,
      PLUMBLINE_DATA_DIR: dataDir,
      PLUMBLINE_ADMIN_TOKEN: TOKEN,
      PLUMBLINE_SECRET: 'a-secret-for-every-replica',
      PLUMBLINE_LOG_LEVEL: 'warn',
      DATABASE_URL: databaseUrl,
      TIMING: JSON.stringify(timing),
    }
    return new Program(await (bundled ??= bundle()), [], { env })
  }

  static async start(options: ReplicaOptions): Promise<Replica> {
    const program = await Replica.launch(options)
    return new Replica(program, (await program.printed(/(\S+) is ready/))[1]!)
  }

  fetch(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
    const headers = { authorization: `Bearer ${TOKEN}` }
    return fetch(`${this.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body), signal })
  }

  async api(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<RawAnswer> {
    const response = await this.fetch(method, path, body, signal)
    return { status: response.status, body: await response.json() }
  }

  kill(): Promise<unknown> {
    return this.program.stop('SIGKILL')
  }

  pause(): void {
    void this.program.stop('SIGSTOP')
  }

  resume(): void {
    void this.program.stop('SIGCONT')
  }
}
