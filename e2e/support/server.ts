import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { findLocalServer } from '@/lib/settings/local-server'
import { Program } from '@/test/support/program'

/** The packaging check points this at an installed copy. */
export const BIN = process.env.PLUMBLINE_TEST_BIN ?? fileURLToPath(new URL('../../bin/plumbline.js', import.meta.url))

export interface ServerOptions {
  /** Flags of `serve`. A later `--port` overrides the free one. */
  args?: string[]
  env?: Record<string, string>
  /** Unset: a new folder. */
  dataDir?: string
}

export interface Server {
  program: Program
  url: string
  /** An admin's. */
  token: string
  dataDir: string
  /** The link that it printed. */
  link: string
  /** Of the built-in emulator, if it has one. */
  emulatorUrl?: string
  /** Ends it and removes its data. */
  remove(): Promise<void>
}

/** The built console, ready on a free port. */
export async function startServer({
  args = [],
  env,
  dataDir = mkdtempSync(join(tmpdir(), 'plumbline-e2e-')),
}: ServerOptions = {}): Promise<Server> {
  const program = new Program(BIN, ['serve', '--port', '0', ...args], { env: { PLUMBLINE_DATA_DIR: dataDir, ...env } })
  const [, link = ''] = await program.printed(/Open +(\S+)[^]*Data /)
  const { url, token } = findLocalServer(dataDir)!
  return {
    program,
    url,
    token,
    dataDir,
    link,
    emulatorUrl: /built-in emulator at (\S+)\./.exec(program.stdout)?.[1],
    remove: async () => {
      await program.stop()
      rmSync(dataDir, { recursive: true, force: true })
    },
  }
}
