// Runs the console from its source. Next reloads pages and components in place; any other edit restarts the server.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ensureInstalled } from './support/install.js'
import { installedFile, ROOT } from './support/shell.js'

ensureInstalled()
// An unreleased migration must not reach the records of a console that is in use.
process.env.PLUMBLINE_DATA_DIR ||= join(ROOT, '.plumbline')
// Next bundles most of `lib` itself, but the runtime keeps the code that it started with.
const watched = ['--include', 'lib/**/*.{ts,json}', '--exclude', '**/*.test.ts', '--clear-screen=false']
// In this process, so that signals reach the watcher.
process.argv.splice(2, 0, 'watch', ...watched, 'cli/main.ts', 'serve')
await import(pathToFileURL(installedFile('tsx/dist/cli.mjs')))
