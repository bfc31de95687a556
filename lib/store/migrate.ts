import { createHash } from 'node:crypto'
import { AppError } from '@/lib/common/errors'
import type { Connection } from './connection'
import { MIGRATIONS } from './migrations'

/** Identifies each migration by its text. */
const KNOWN_HASHES = MIGRATIONS.map((sql) => createHash('sha256').update(sql).digest('hex'))

/** Throws unless the migrations that made some data are this version's, or its first few. */
export function assertKnown(hashes: readonly string[], subject: string): void {
  if (hashes.length > KNOWN_HASHES.length) {
    const versions = `schema ${hashes.length}; this one knows ${KNOWN_HASHES.length}`
    throw new AppError('conflict', `${subject} is from a newer Plumbline (${versions}). Upgrade Plumbline to use it.`)
  }
  if (hashes.some((hash, index) => hash !== KNOWN_HASHES[index])) {
    const advice = 'Use the build that made it, or start afresh with another PLUMBLINE_DATA_DIR or DATABASE_URL.'
    throw new AppError('conflict', `${subject} is from a build of Plumbline with another schema. ${advice}`)
  }
}

/** The hashes of the migrations that have been applied; none if the schema was never made. */
export async function appliedMigrations(connection: Connection): Promise<string[]> {
  const [found] = await connection.query<{ id: unknown }>("select to_regclass('migrations') as id")
  if (!found?.id) return []
  const rows = await connection.query<{ hash: string }>('select hash from migrations order by version')
  return rows.map(({ hash }) => hash)
}

/** Brings the schema up to `version`, wholly or not at all. Replicas that start together take turns. */
export function migrate(connection: Connection, version: number = MIGRATIONS.length): Promise<void> {
  return connection.exclusively('schema', async () => {
    await connection.query(`
      create schema if not exists ${connection.schema};
      create table if not exists migrations (version integer primary key, hash text not null)`)
    const applied = await appliedMigrations(connection)
    assertKnown(applied, 'The database')
    for (const [index, sql] of MIGRATIONS.slice(0, version).entries()) {
      if (index < applied.length) continue
      await connection.query(sql)
      await connection.query('insert into migrations values ($1, $2)', [index + 1, KNOWN_HASHES[index]])
    }
  })
}
