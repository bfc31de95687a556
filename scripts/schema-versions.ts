import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type * as DrizzleKit from 'drizzle-kit/api'

// Its ESM build calls `require`.
const kit = createRequire(import.meta.url)('drizzle-kit/api') as typeof DrizzleKit

const ROOT = join(import.meta.dirname, '..')
const SCHEMA_FOLDER = join(ROOT, 'lib/store/schema')
export const MIGRATIONS_FOLDER = join(ROOT, 'lib/store/migrations')
export const RELEASES_FOLDER = join(ROOT, 'test/released-schemas')
/** Drizzle's description of the last released schema, which the next migration starts from. */
export const SNAPSHOT_FILE = join(MIGRATIONS_FOLDER, 'released.json')

export function versionName(version: number): string {
  return `v${version}`
}

export function releasedCount(): number {
  return existsSync(RELEASES_FOLDER) ? readdirSync(RELEASES_FOLDER).length : 0
}

export async function currentSnapshot(): Promise<object> {
  const files = readdirSync(SCHEMA_FOLDER).sort()
  const modules = await Promise.all(files.map((file) => import(join(SCHEMA_FOLDER, file)) as Promise<object>))
  // Loaders list a module's exports in different orders.
  const tables = modules.flatMap((exports) => Object.entries(exports).sort(([a], [b]) => (a < b ? -1 : 1)))
  return kit.generateDrizzleJson(Object.fromEntries(tables)) as object
}

/** Empty when the schema is as last released. */
export async function unreleasedSql(): Promise<string> {
  const released: unknown = existsSync(SNAPSHOT_FILE)
    ? JSON.parse(readFileSync(SNAPSHOT_FILE, 'utf8'))
    : kit.generateDrizzleJson({})
  const statements = await kit.generateMigration(released, await currentSnapshot())
  // Each target has a PostgreSQL schema of its own, chosen by the search path.
  return statements.map((statement) => `\n${statement.trim().replaceAll('"public".', '')}\n`).join('')
}
