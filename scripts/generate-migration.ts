// Rewrites the one unreleased migration: the difference between the last released schema and lib/store/schema.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { MIGRATIONS_FOLDER, releasedCount, unreleasedSql, versionName } from './schema-versions'

const sql = await unreleasedSql()
const next = releasedCount() + 1
const file = join(MIGRATIONS_FOLDER, `${versionName(next)}.ts`)
const header = '// Written by `npm run db:generate`.\n'
if (sql) writeFileSync(file, `${header}export default \`${sql.replace(/[\\`]|\$\{/g, '\\$&')}\`\n`)
else rmSync(file, { force: true })

const names = Array.from({ length: sql ? next : next - 1 }, (_, index) => versionName(index + 1))
const imports = names.map((name) => `import ${name} from './${name}'\n`).join('')
const list = `export const MIGRATIONS: readonly string[] = [${names.join(', ')}]\n`
writeFileSync(join(MIGRATIONS_FOLDER, 'index.ts'), `${header}${imports}\n${list}`)
console.log(sql ? `Wrote ${file}` : 'The schema is as last released.')
