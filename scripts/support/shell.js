import { spawnSync } from 'node:child_process'
import { accessSync, constants } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** Progress goes to standard error, because `npm pack` answers on standard output. */
export function announce(text) {
  console.error(`\n> ${text}`)
}

/** Runs a command in the checkout, and says whether it succeeded. */
export function attempt(command, args, options = {}) {
  // On Windows npm is a batch file, which only a shell can run.
  const shell = process.platform === 'win32' && command === 'npm'
  return spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell, ...options }).status === 0
}

/** Like `attempt`, but a failure ends the script. The command has said why. */
export function run(command, args, options) {
  if (attempt(command, args, options)) return
  console.error(`\nFailed: ${[command, ...args].join(' ')}`)
  process.exit(1)
}

export function installedFile(path) {
  return join(ROOT, 'node_modules', path)
}

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable)
}

/** Installs a Debian package if this is root on a system with apt, and says whether it did. */
export function installSystemPackage(name) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false
  announce(`Installing the ${name} package`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  attempt('apt-get', ['update', '-qq'], { env })
  return attempt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], { env })
}
