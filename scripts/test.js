import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ensureBuilt } from './support/build.js'
import { ensureChromium } from './support/chromium.js'
import { ensurePostgres } from './support/postgres.js'
import { announce, attempt, installedFile } from './support/shell.js'

const maySkip = !process.env.CI
const NO_POSTGRES = "PostgreSQL's server was not found. Install it, or set POSTGRES_BIN to the folder with initdb."

function fail(message) {
  console.error(`\n${message}`)
  process.exit(1)
}

/** Runs one test runner, and reads its counts from the JSON report that it was told to write. */
function runSuite({ title, command, count }) {
  announce(title)
  const folder = mkdtempSync(join(tmpdir(), 'plumbline-report-'))
  const report = join(folder, 'report.json')
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report }
  const succeeded = attempt(process.execPath, command(report), { stdio: ['ignore', 'inherit', 'inherit'], env })
  const counts = existsSync(report) ? count(JSON.parse(readFileSync(report, 'utf8'))) : [0, 0, 0]
  rmSync(folder, { recursive: true })
  const [passed, failed, skipped] = counts
  // A file that doesn't load, or an error between tests, fails the runner but no test.
  return { title, passed, failed: succeeded ? failed : Math.max(failed, 1), skipped }
}

function describe({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}

await ensureBuilt()
if (!(await ensureChromium())) fail('Chromium could not be installed. Install it, or set CHROMIUM_PATH.')
const hasPostgres = ensurePostgres()
if (!hasPostgres && !maySkip) fail(NO_POSTGRES)

const suites = [
  {
    title: 'Unit and integration tests',
    command: (report) => [
      installedFile('vitest/vitest.mjs'),
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${report}`,
    ],
    count: (report) => [report.numPassedTests, report.numFailedTests, report.numPendingTests + report.numTodoTests],
  },
  {
    title: 'Browser tests',
    command: () => [installedFile('@playwright/test/cli.js'), 'test', '--reporter=list,json'],
    count: ({ stats }) => [stats.expected, stats.unexpected + stats.flaky, stats.skipped],
  },
].map(runSuite)

const sum = (key) => suites.reduce((total, suite) => total + suite[key], 0)
const total = { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
console.log('')
if (!hasPostgres) console.log(`The tests on PostgreSQL were skipped. ${NO_POSTGRES}`)
for (const suite of suites) console.log(`${suite.title}: ${describe(suite)}`)
console.log(describe(total))
if (total.skipped > 0 && !maySkip) fail('In CI no test may be skipped.')
process.exitCode = total.failed > 0 ? 1 : 0
