import { randomBytes } from 'node:crypto'
import { test as base, expect, type BrowserContextOptions, type Page } from '@playwright/test'
import type { Role } from '@/lib/common/actor'
import { TestEmulator } from '@/test/support/emulator'
import { ConsoleApi } from './api'
import { awaitHydration, registerUnhydrated } from './hydration'
import { startServer, type Server, type ServerOptions } from './server'

export { expect }

type SharedServer = Pick<Server, 'url' | 'token' | 'dataDir'> & { emulatorUrl: string }

interface TestFixtures {
  /** A project that no other test uses. Limit faults to it: the emulator is shared. */
  project: string
  /** Google's side: raw calls, faults and the request log. */
  cloud: TestEmulator
  api: ConsoleApi
  /** A second browser, signed in as `ROLE@example.com`: on the shared console, or on the one at `url`. */
  signInAs(role: Role, url?: string): Promise<Page>
  /** Starts a console for this test alone, to restart it or to give it other settings. */
  ownServer(options?: ServerOptions): Promise<Server>
}

interface WorkerFixtures {
  unhydratedSelector: void
  server: SharedServer
  signedIn: BrowserContextOptions['storageState']
}

/** For `test.use({ storageState: SIGNED_OUT })`. */
export const SIGNED_OUT = { cookies: [], origins: [] }

export async function signInToDemo(page: Page, role: Role = 'admin'): Promise<void> {
  await page.getByRole('button', { name: role === 'admin' ? 'Sign in to the demo' : `As ${role}` }).click()
  await page.waitForURL(({ pathname }) => pathname !== '/sign-in')
}

/** Fills with the page's uncaught errors and its breaches of the content security policy. */
function errorsOf(page: Page): string[] {
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(`${page.url()}: ${error.message}`))
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()))
  return errors
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter. */
/** `page` is signed in as the demo's admin. An uncaught error or a breach of its security policy fails the test. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  server: [({}, use) => use(JSON.parse(process.env.PLUMBLINE_TEST_SERVER!)), { scope: 'worker' }],
  unhydratedSelector: [
    ({ playwright }, use) => registerUnhydrated(playwright.selectors).then(use),
    { scope: 'worker', auto: true },
  ],
  signedIn: [
    async ({ browser, server }, use) => {
      const page = await browser.newPage({ storageState: SIGNED_OUT })
      await page.goto(`${server.url}/sign-in`)
      await signInToDemo(page)
      const state = await page.context().storageState()
      await page.close()
      await use(state)
    },
    { scope: 'worker' },
  ],
  baseURL: ({ server }, use) => use(server.url),
  storageState: ({ signedIn }, use) => use(signedIn),
  context: ({ context }, use) => use(context.on('page', awaitHydration)),
  page: async ({ page }, use) => {
    const errors = errorsOf(page)
    await use(page)
    expect(errors).toEqual([])
  },
  signInAs: async ({ browser, server }, use) => {
    const opened: { page: Page; errors: string[] }[] = []
    await use(async (role, url = server.url) => {
      // axe refuses a page that has no context of its own.
      const page = await (await browser.newContext({ storageState: SIGNED_OUT, baseURL: url })).newPage()
      opened.push({ page, errors: errorsOf(page) })
      await awaitHydration(page)
      await page.goto('/sign-in')
      await signInToDemo(page, role)
      return page
    })
    for (const { page } of opened) await page.context().close()
    expect(opened.flatMap(({ errors }) => errors)).toEqual([])
  },
  cloud: ({ server }, use) => use(TestEmulator.at(server.emulatorUrl)),
  api: ({ server }, use) => use(new ConsoleApi(server)),
  project: async ({ cloud }, use) => {
    const project = `test-${randomBytes(4).toString('hex')}`
    // Its first use makes it, and so puts it in the project switcher.
    await cloud.get(`/v1/projects/${project}`)
    await use(project)
  },
  ownServer: async ({}, use) => {
    const started: Server[] = []
    await use(async (options) => {
      const server = await startServer(options)
      started.push(server)
      return server
    })
    for (const server of started.reverse()) await server.remove()
  },
})
