import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { announce, installedFile, ROOT, run } from './shell.js'

/** Installs the locked dependencies, unless they are there. This and what it imports need only Node. */
export function ensureInstalled() {
  if (isInstalled()) return
  announce('Installing dependencies')
  // The flags undo what an outer `npm install --global`, `npm pack --dry-run` or NODE_ENV=production would pass down.
  const plain = ['--include=dev', '--global=false', '--location=project', '--dry-run=false', '--prefix=.']
  run('npm', ['ci', '--ignore-scripts', '--no-audit', '--loglevel=error', ...plain])
}

function isInstalled() {
  const record = installedFile('.package-lock.json')
  if (!existsSync(record)) return false
  const installed = packagesIn(record)
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional, devOptional }]) =>
      path === '' || optional || devOptional || installed[path]?.version === version,
  )
}

function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages
}
