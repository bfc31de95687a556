import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { PGlite, types, type PGliteOptions, type Transaction } from '@electric-sql/pglite'
import { drizzle } from 'drizzle-orm/pglite'
import { AppError, messageOf } from '@/lib/common/errors'
import { lockFolder } from '@/lib/settings/folder-lock'
import manifest from '@/package.json'
import type { Driver, Session } from './driver'

const SCHEMA = 'plumbline'

/** PGlite's own goes byte by byte, which takes as long as storing a plan does. */
const SERIALIZERS = { [types.BYTEA]: (bytes: Uint8Array): string => `\\x${Buffer.from(bytes).toString('hex')}` }

function sessionOf(client: PGlite | Transaction): Session {
  return {
    db: drizzle(client as PGlite),
    query: async <Row>(text: string, values?: unknown[]) =>
      ((values?.length ? await client.query(text, values) : (await client.exec(text)).at(-1))?.rows ?? []) as Row[],
  }
}

async function connect(options: PGliteOptions, onClose?: () => void): Promise<Driver> {
  const lite = await PGlite.create({ ...options, serializers: SERIALIZERS })
  await lite.exec(`set search_path to ${SCHEMA}; set timezone to 'UTC'`)
  return {
    ...sessionOf(lite),
    schema: SCHEMA,
    shared: false,
    transaction: (work) => lite.transaction((transaction) => work(sessionOf(transaction))),
    listen: async (hear) => void (await lite.listen(SCHEMA, hear)),
    close: async () => {
      // Closing doesn't wait for queries that are under way; an empty transaction does.
      await lite.transaction(() => Promise.resolve())
      await lite.close().finally(onClose)
    },
  }
}

export function hasEmbeddedData(folder: string): boolean {
  return existsSync(join(folder, 'db'))
}

/** Two processes on one PGlite folder would lose rows without a word, so the folder is locked first. */
export async function openEmbedded(folder: string, template?: string): Promise<Driver> {
  const release = lockFolder(folder)
  const dataDir = join(folder, 'db')
  try {
    if (!hasEmbeddedData(folder)) await initialise(dataDir, template)
    return await connect({ dataDir }, release)
  } catch (error) {
    release()
    const advice = 'If it is damaged, move it away and use `plumbline restore`.'
    throw new AppError('unavailable', `The database in ${dataDir} can't be opened (${messageOf(error)}). ${advice}`)
  }
}

/** Built under another name, so that a first start that is killed leaves nothing half made. */
async function initialise(dataDir: string, template: string | undefined): Promise<void> {
  const draft = `${dataDir}.new`
  await rm(draft, { recursive: true, force: true })
  const loadDataDir = template && existsSync(template) ? new Blob([await readFile(template)]) : undefined
  await (await PGlite.create({ dataDir: draft, loadDataDir })).close()
  await rename(draft, dataDir)
}

/** For tests. Making an empty database takes seconds, so a copy of one is kept between runs. */
export async function openInMemory(): Promise<Driver> {
  const template = `node_modules/.cache/plumbline/pglite-${manifest.dependencies['@electric-sql/pglite']}.tar`
  if (!existsSync(template)) {
    const empty = await PGlite.create()
    const draft = `${template}.${process.pid}`
    await mkdir(dirname(template), { recursive: true })
    await writeFile(draft, Buffer.from(await (await empty.dumpDataDir('none')).arrayBuffer()))
    await Promise.all([empty.close(), rename(draft, template)])
  }
  return connect({ loadDataDir: new Blob([await readFile(template)]) })
}
