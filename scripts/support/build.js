import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { emptyDatabase } from './empty-database.js'
import { ensureInstalled } from './install.js'
import { announce, installedFile, ROOT, run } from './shell.js'

const SOURCE_FOLDERS = ['app', 'cli', 'components', 'emulator', 'lib', 'public', 'scripts/support']
const SOURCE_FILES = ['next.config.js', 'postcss.config.js', 'tsconfig.json']
const SOURCES = [...SOURCE_FOLDERS, ...SOURCE_FILES, 'package.json', 'package-lock.json']
const STAMP = join(ROOT, 'dist', 'sources.sha256')
const NEXT = join(ROOT, '.next')

/** Installs and builds, as far as either is out of date. */
export async function ensureBuilt() {
  ensureInstalled()
  const sources = hashSources()
  if (existsSync(join(NEXT, 'BUILD_ID')) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return

  announce('Building Plumbline')
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true })
  // esbuild may only just have been installed.
  const { bundleCli } = await import('./bundle-cli.js')
  await bundleCli('dist')
  writeFileSync(join(ROOT, 'dist/empty-database.tgz'), gzipSync(readFileSync(await emptyDatabase())))
  const env = { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' }
  run(process.execPath, [installedFile('next/dist/bin/next'), 'build'], { env })
  restoreExternalNames()
  writeFileSync(STAMP, sources)
}

/** By content, because a checkout or a rebase changes the times of files that it leaves as they were. */
function hashSources() {
  const hash = createHash('sha256')
  for (const file of SOURCES.flatMap((source) => filesAt(join(ROOT, source)))) {
    if (!/\.test\.tsx?$/.test(file)) hash.update(`${file.slice(ROOT.length)}\0`).update(readFileSync(file))
  }
  return hash.digest('hex')
}

function filesAt(path) {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)))
}

/** Turbopack loads external packages through links named `pg-<hash>`, and `npm pack` leaves links out. */
function restoreExternalNames() {
  const links = join(NEXT, 'node_modules')
  if (!existsSync(links)) return
  const aliases = readdirSync(links).flatMap((name) => (name.startsWith('@') ? readdirSync(join(links, name)) : name))
  for (const file of filesAt(join(NEXT, 'server')).filter((path) => path.endsWith('.js'))) {
    const code = readFileSync(file, 'utf8')
    const plain = aliases.reduce((text, alias) => text.replaceAll(alias, alias.replace(/-[\da-f]{16}$/, '')), code)
    if (plain !== code) writeFileSync(file, plain)
  }
  rmSync(links, { recursive: true })
}
