import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'

export interface ProgramOptions {
  env?: Record<string, string | undefined>
  cwd?: string
  /** Standard input. Unset: empty. */
  input?: string | Buffer
}

/** The `plumbline` program as a process, with none of the settings of whoever runs the tests. */
export class Program {
  stdout = ''
  stderr = ''
  /** The exit code; `null` if a signal ended it. */
  readonly exit: Promise<number | null>
  readonly #child: ChildProcessWithoutNullStreams

  constructor(bin: string, args: string[], { env, cwd, input }: ProgramOptions = {}) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(PLUMBLINE_|DATABASE_URL$|FORCE_COLOR$)/.test(name),
    )
    this.#child = spawn(process.execPath, [bin, ...args], {
      cwd,
      env: {
        ...Object.fromEntries(inherited),
        NODE_ENV: process.env.NODE_ENV,
        METADATA_SERVER_DETECTION: 'none',
        ...env,
      },
    })
    this.#child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text))
    this.#child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text))
    // It may end without reading.
    this.#child.stdin.on('error', () => undefined).end(input)
    const kill = () => this.#child.kill('SIGKILL')
    process.once('exit', kill)
    this.exit = once(this.#child, 'close').then(([code]) => (process.off('exit', kill), code))
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  async ended(): Promise<{ code: number | null; stdout: string; stderr: string }> {
    return { code: await this.exit, stdout: this.stdout, stderr: this.stderr }
  }

  /** Waits until standard output matches, and fails if the program ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(this.stdout)
        if (match) resolve(match)
      }
      this.#child.stdout.on('data', look)
      look()
      void this.exit.then(() =>
        reject(new Error(`It ended without printing ${pattern}:\n${this.stdout}${this.stderr}`)),
      )
    })
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.#child.kill(signal)
    return this.exit
  }
}
