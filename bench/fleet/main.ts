import { availableParallelism, cpus, loadavg } from 'node:os'
import { chromium } from '@playwright/test'
import { Command } from 'commander'
import { BIN, startServer, type Server } from '@/e2e/support/server'
import { findChromium } from '@/scripts/support/chromium.js'
import { TestEmulator } from '@/test/support/emulator'
import { Program } from '@/test/support/program'
import { median, peakMiB, timed } from '../measuring'
import { RESOURCES_IN_A_TENTH, seed } from './seed'

const MOST_RATIO = 2
const MOST_MIB = 1024
const WARM_UP = 5

/** A list, a search and the home page, through the API and as pages. */
const VIEWS = {
  'List (API)': '/api/v1/resources?kind=ResourcePolicy',
  'Search (API)': '/api/v1/resources?q=policy-0+tier',
  'List page': '/resource-policies',
  'Search page': '/resources?q=policy-0+tier',
  'Home page': '/',
}

interface Console {
  server: Server
  google: TestEmulator
  headers: Record<string, string>
  close(): Promise<void>
}

const { rounds } = new Command('fleet')
  .description('Times the console on 10,000 resources in 100 projects against 1,000 in 10.')
  .option('--rounds <number>', 'how often each view is timed on each fleet', Number, 31)
  .parse()
  .opts<{ rounds: number }>()

async function sessionCookie({ link }: Server): Promise<string> {
  const browser = await chromium.launch({ executablePath: findChromium() })
  try {
    const page = await browser.newPage()
    await page.goto(link)
    await page
      .getByRole('button', { name: /^Sign in/ })
      .first()
      .click()
    await page.waitForURL(({ pathname }) => pathname !== '/sign-in', { waitUntil: 'commit' })
    return (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ')
  } finally {
    await browser.close()
  }
}

/** The emulator is a process of its own, so that the server's memory is only the server's. */
async function startConsole(): Promise<Console> {
  const emulator = new Program(BIN, ['emulator', '--port', '0', '--empty', '--operation-ms', '0'])
  const [url = ''] = await emulator.printed(/http:\/\/[\d.:a-z]+\d/)
  const server = await startServer({ env: { PLUMBLINE_GOOGLE_ENDPOINT: url, PLUMBLINE_GOOGLE_ACCESS_TOKEN: 'bench' } })
  const close = async (): Promise<void> => void (await Promise.all([server.remove(), emulator.stop()]))
  return { server, google: TestEmulator.at(url), headers: { cookie: await sessionCookie(server) }, close }
}

async function get({ server, headers }: Console, path: string): Promise<string> {
  const asked = path.startsWith('/api') ? { authorization: `Bearer ${server.token}` } : headers
  const response = await fetch(server.url + path, { headers: asked, redirect: 'error' })
  if (!response.ok) throw new Error(`${path} answered ${response.status}`)
  return response.text()
}

/** Reads every project, checks that all is there, and counts the calls that it took. */
async function sync(app: Console, projects: number, each: number): Promise<void> {
  const sequence = async (): Promise<number> => {
    const { items } = (await app.google.get('/emulator/v1/requests?limit=1')) as { items: { sequence: number }[] }
    return items[0]?.sequence ?? 0
  }
  const before = await sequence()
  let answer = ''
  const ms = await timed(async () => (answer = await get(app, '/api/v1/resources?refresh=true&pageSize=1')))
  const { total, warnings } = JSON.parse(answer) as { total: number; warnings: unknown[] }
  if (total !== projects * each || warnings.length > 0)
    throw new Error(`The sync found ${total}: ${JSON.stringify(warnings)}`)
  const calls = (await sequence()) - before
  console.log(`Sync of ${total} resources in ${projects} projects: ${calls} calls, ${(ms / 1000).toFixed(1)} s`)
}

/** The two take turns, so that whatever else the machine does weighs on both alike. */
async function compare(small: Console, large: Console, path: string, isSyncing: boolean): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []]
  for (let round = -WARM_UP; round < rounds; round++) {
    for (const [index, app] of [small, large].entries()) {
      if (isSyncing) await get(app, `/api/v1/findings?project=${projects[0]}&refresh=true&pageSize=1`)
      const ms = await timed(() => get(app, path))
      if (round >= 0) times[index]?.push(ms)
    }
  }
  return [median(times[0]), median(times[1])]
}

const projects = Array.from({ length: 100 }, (_, index) => `bench-project-${index}`)
const [small, large] = await Promise.all([startConsole(), startConsole()])
try {
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`)
  await Promise.all([seed(small.google, projects.slice(0, 10), 0, 10), seed(large.google, projects, 0, 1)])
  await sync(small, 10, 10 * RESOURCES_IN_A_TENTH)
  await sync(large, 100, RESOURCES_IN_A_TENTH)
  await seed(large.google, projects, 1, 10)
  await sync(large, 100, 10 * RESOURCES_IN_A_TENTH)

  for (const isSyncing of [false, true]) {
    console.log(isSyncing ? 'With a project synced again before every request:' : 'Between syncs:')
    for (const [name, path] of Object.entries(VIEWS)) {
      const [few, many] = await compare(small, large, path, isSyncing)
      console.log(
        `  ${name}: ${few.toFixed(1)} ms with 1,000, ${many.toFixed(1)} ms with 10,000, ratio ${(many / few).toFixed(2)}`,
      )
      if (many / few > MOST_RATIO) process.exitCode = 1
    }
  }
  const memory = peakMiB(large.server)
  console.log(`Peak memory: ${peakMiB(small.server)} MiB with 1,000, ${memory} MiB with 10,000`)
  console.log(`Load average at the end: ${loadavg()[0]?.toFixed(1)}`)
  if (memory >= MOST_MIB) process.exitCode = 1
} finally {
  await Promise.all([small.close(), large.close()])
}
