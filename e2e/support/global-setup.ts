import { ensureBuilt } from '../../scripts/support/build.js'
import { startServer } from './server'

/** One console for the whole suite, with its demo fleet. Workers learn of it from the environment. */
export default async function globalSetup(): Promise<() => Promise<void>> {
  if (!process.env.PLUMBLINE_TEST_BIN) await ensureBuilt()
  const { program, remove, ...server } = await startServer({
    args: ['--operation-ms', '300'],
    // All tests are one user, and would queue behind each other's reads of OS Config.
    env: { PLUMBLINE_LOG_LEVEL: 'warn', PLUMBLINE_RATE_QUOTAS: 'osconfig=60000,compute=1000000,container=1000000' },
  })
  process.env.PLUMBLINE_TEST_SERVER = JSON.stringify(server)
  return async () => {
    await remove()
    if (program.stderr) console.error(`The server's log:\n${program.stderr}`)
  }
}
