import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from './shell.js'

/** A first start copies this, because making a database takes three seconds and 800 MiB. */
export async function writeEmptyDatabase() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  const kept = join(ROOT, `node_modules/.cache/plumbline/pglite-${dependencies['@electric-sql/pglite']}.tgz`)
  if (!existsSync(kept)) {
    const { PGlite } = await import('@electric-sql/pglite')
    const empty = await PGlite.create()
    mkdirSync(dirname(kept), { recursive: true })
    writeFileSync(`${kept}.new`, Buffer.from(await (await empty.dumpDataDir('gzip')).arrayBuffer()))
    await empty.close()
    renameSync(`${kept}.new`, kept)
  }
  copyFileSync(kept, join(ROOT, 'dist/empty-database.tgz'))
}
