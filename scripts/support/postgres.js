import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { findOnPath, installSystemPackage, isExecutable } from './shell.js'

/** Debian keeps the server's programs off the PATH, in a folder for each version. */
const DEBIAN = '/usr/lib/postgresql'

/** The folder with `initdb` and `postgres`, if PostgreSQL's server is installed. */
export function findPostgres() {
  const chosen = process.env.POSTGRES_BIN
  const hasServer = (folder) => ['initdb', 'postgres'].every((name) => isExecutable(join(folder, name)))
  if (chosen && !hasServer(chosen)) throw new Error(`POSTGRES_BIN is ${chosen}, which has no initdb and postgres.`)
  const onPath = findOnPath('initdb')
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : []
  return [chosen, onPath && dirname(realpathSync(onPath)), ...versions.map((version) => join(DEBIAN, version, 'bin'))]
    .filter(Boolean)
    .find(hasServer)
}

/** Says whether there is a server in the end. */
export function ensurePostgres() {
  return Boolean(findPostgres() ?? (installSystemPackage('postgresql') && findPostgres()))
}
