import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { AppError } from '@/lib/common/errors'
import type { Connection } from '../connection'
import { appliedMigrations } from '../migrate'
import { trailer, type BackupSummary, type Header } from './format'
import { listTables } from './tables'

/** A row may be a plan of several megabytes. */
const ROWS_AT_ONCE = 100

/** Writes every table as it was at one instant to a file that only its owner can read. */
export function writeBackup(connection: Connection, targetKey: string, path: string): Promise<BackupSummary> {
  return connection.transaction(async () => {
    await connection.query(
      'set transaction isolation level repeatable read read only; set local idle_in_transaction_session_timeout to 0',
    )
    const migrations = await appliedMigrations(connection)
    if (migrations.length === 0) throw new AppError('not_found', `There are no records for the target ${targetKey}.`)
    const header: Header = { format: 'plumbline-backup', targetKey, createdAt: new Date().toISOString(), migrations }
    const tables = await listTables(connection)
    // The stream calls back from outside the transaction's context.
    const { query } = connection.session
    let rows = 0

    async function* lines(): AsyncGenerator<string> {
      yield `${JSON.stringify(header)}\n`
      for (const { name } of tables) {
        await query(`declare dump no scroll cursor for select to_jsonb(whole_row)::text as row from ${name} whole_row`)
        for (;;) {
          const batch = await query<{ row: string }>(`fetch ${ROWS_AT_ONCE} from dump`)
          if (batch.length === 0) break
          rows += batch.length
          for (const { row } of batch) yield `${name}\t${row}\n`
        }
        await query('close dump')
      }
      yield `${trailer(rows)}\n`
    }

    await pipeline(lines, createGzip(), createWriteStream(path, { mode: 0o600, flush: true }))
    return { ...header, rows }
  })
}
