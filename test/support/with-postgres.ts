// Runs a command with ACCEPTANCE_DATABASE_URL set to an empty database on a server that ends with it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { ensurePostgres } from '@/scripts/support/postgres.js'
import { TestPostgres } from './postgres'

const [command, ...args] = process.argv.slice(2)
if (!command) throw new Error('Usage: tsx test/support/with-postgres.ts COMMAND [ARGUMENT…]')

ensurePostgres()
const postgres = await TestPostgres.start()
try {
  const env = { ...process.env, ACCEPTANCE_DATABASE_URL: await postgres.newDatabase() }
  const [code] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit')
  process.exitCode = code ?? 1
} finally {
  await postgres.close()
}
