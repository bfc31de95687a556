import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { createApi } from '@/lib/api'
import { announceLocalServer } from '@/lib/settings/local-server'
import { bundleCli } from '@/scripts/support/bundle-cli.js'
import { sparePort } from '@/scripts/support/ports.js'
import { ADMIN_TOKEN, startConsole, type ConsoleOptions } from './console'
import { Program, type ProgramOptions } from './program'

/** The real bundle, against the real API. `serve` needs Next's build, so it is tested with the pages. */
export async function startCli(options?: ConsoleOptions) {
  const cache = join(import.meta.dirname, '../../node_modules/.cache')
  mkdirSync(cache, { recursive: true })
  const folder = mkdtempSync(join(cache, 'cli-test-'))
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  const [app] = await Promise.all([startConsole(options), bundleCli(join(folder, 'dist'))])
  const api = createApi()
  const server = createServer(
    getRequestListener((request) => api(request, app.runtime), { overrideGlobalObjects: false }),
  )
  // Tests close the server and open it again on the same port.
  const port = await sparePort()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${port}`
  announceLocalServer(join(folder, 'data'), { url, token: ADMIN_TOKEN, linkSecret: 'unused' })
  const bin = join(folder, 'dist/main.cjs')
  return {
    ...{ app, server, url, folder, bin },
    launch: (command: string, { env, input }: ProgramOptions = {}) =>
      new Program(bin, command.split(' '), { cwd: folder, input, env: { PLUMBLINE_DATA_DIR: 'data', ...env } }),
    async close() {
      server.close()
      await app.close()
      rmSync(folder, { recursive: true })
    },
  }
}
