import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { openDriver, type StoreLocation } from '@/lib/store'
import { Connection } from '@/lib/store/connection'
import { skipsPostgres, TestPostgres } from './postgres'

export const silentLog = pino({ level: 'silent' })

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'plumbline-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Runs a PostgreSQL server for a test file, if there is one to run. */
export function postgresForFile(): {
  server: TestPostgres
  newLocation(): Promise<StoreLocation & { type: 'postgres' }>
} {
  const postgres = {
    server: undefined as unknown as TestPostgres,
    newLocation: async () => ({
      type: 'postgres' as const,
      url: await postgres.server.newDatabase(),
      targetKey: 'emulator',
    }),
  }
  if (!skipsPostgres) {
    beforeAll(async () => void (postgres.server = await TestPostgres.start()))
    afterAll(() => postgres.server.close())
  }
  return postgres
}

/** The data as it is, with no migration and no worker. */
export async function connectTo(location: StoreLocation): Promise<Connection> {
  return new Connection(await openDriver(location, silentLog), silentLog)
}
