// Freezes the unreleased migration, and stores a copy of records in its schema for the migration test.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { MIGRATIONS } from '@/lib/store/migrations'
import { writeSampleRecords } from './sample-records'
import { currentSnapshot, RELEASES_FOLDER, SNAPSHOT_FILE, unreleasedSql, versionName } from './schema-versions'

const sql = await unreleasedSql()
if (!sql) {
  console.log('The schema is as last released.')
} else if (sql !== MIGRATIONS.at(-1)) {
  console.error('The last migration is behind the schema. Run `npm run db:generate` first.')
  process.exitCode = 1
} else {
  const copy = join(RELEASES_FOLDER, `${versionName(MIGRATIONS.length)}.gz`)
  mkdirSync(RELEASES_FOLDER, { recursive: true })
  await writeSampleRecords(copy)
  writeFileSync(SNAPSHOT_FILE, `${JSON.stringify(await currentSnapshot())}\n`)
  console.log(`Wrote ${copy} and ${SNAPSHOT_FILE}`)
}
