import type { Page } from '@playwright/test'
import { startIdentityProvider, type IdentityProvider } from '@/test/support/identity-provider'
import { startTokenGateway } from '@/test/support/token-gateway'
import { expect, SIGNED_OUT, test } from './support'
import { ConsoleApi } from './support/api'
import { expectAccessible } from './support/pages'

const MARKUP = '<img src=x onerror=alert(1)>'

async function addMember(page: Page, email: string, role: string, project?: string) {
  await page.getByRole('button', { name: 'Add member' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Email address').fill(email)
  await dialog.getByRole('radio', { name: new RegExp(`^${role}`) }).check()
  if (project) {
    await dialog.getByRole('checkbox', { name: 'Every project' }).uncheck()
    await dialog.getByLabel('Find a project').fill(project)
    await dialog.getByLabel(project, { exact: true }).check()
  }
  await dialog.getByRole('button', { name: 'Add member' }).click()
}

async function removeMember(page: Page, email: string) {
  await page.getByRole('row', { name: email }).getByRole('button', { name: 'Remove' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

test('an admin adds a member, gives them a token, and takes both away', async ({ page, project, server }) => {
  const email = `${project}@example.com`
  await page.goto('/settings/members')
  await addMember(page, 'not an address', 'Operator', project)
  await expect(page.getByLabel('Email address')).toHaveAccessibleDescription(/Give an email address/)
  await expectAccessible(page)
  await page.getByLabel('Email address').fill(email)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('row', { name: email })).toContainText(`operator${project}`)
  await expectAccessible(page)

  await page.getByRole('link', { name: 'API tokens' }).click()
  await page.getByRole('button', { name: 'New token' }).click()
  await page.getByLabel('Name').fill(MARKUP)
  await page.getByLabel('Acts as').selectOption(email)
  await page.getByRole('button', { name: 'Create token' }).click()
  const token = await page.getByRole('group', { name: 'token', exact: true }).innerText()
  await page.getByRole('button', { name: 'Done' }).click()
  const theirs = new ConsoleApi({ url: server.url, token })
  expect((await theirs.call('GET', '/projects')).items).toMatchObject([{ id: project }])

  await page.reload()
  const row = page.getByRole('row', { name: email })
  await expect(row).toContainText(`${MARKUP}${email}Made by admin@example.com`)
  await expect(row).not.toContainText('Never')
  expect(await page.content()).not.toContain(token)
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Members' }).click()
  await removeMember(page, email)
  await expect(page.getByRole('row', { name: email })).toBeHidden()
  expect((await theirs.send('GET', '/projects')).status).toBe(401)
})

test('one click signs in as a viewer, who can look but neither change nor manage', async ({ signInAs }) => {
  const page = await signInAs('viewer')
  await expect(page.getByRole('link', { name: 'API tokens' })).toBeVisible()
  await expect(page.getByRole('link', { name: 'Members' })).toBeHidden()
  await page.goto('/settings/members')
  await expect(page.getByText('This needs the admin role')).toBeVisible()
  expect((await page.request.post('/api/v1/plans', { data: { resources: [] } })).status()).toBe(403)
})

test('markup that reached a page could not run a script', async ({ page }) => {
  const other = await page.context().newPage()
  await other.goto('/activity')
  const breach = await other.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener(
          'securitypolicyviolation',
          (event) => event.blockedURI === 'inline' && resolve(event.disposition),
        )
        document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.title = `ran`">')
      }),
  )
  expect(breach).toBe('enforce')
  await expect(other).not.toHaveTitle('ran')
})

test.describe('with an OpenID Connect provider', () => {
  test.use({ storageState: SIGNED_OUT })
  test.slow()

  let provider: IdentityProvider
  test.beforeAll(async () => void (provider = await startIdentityProvider()))
  test.afterAll(() => provider.close())

  async function signIn(page: Page, url: string, email: string, button = 'Continue') {
    await page.context().clearCookies()
    await page.goto(url)
    await page.getByRole('link', { name: /^Sign in with/ }).click()
    await page.getByLabel('Account').fill(email)
    await page.getByRole('button', { name: button }).click()
  }

  test('only verified members and allowed domains get in, and a removal ends a session', async ({
    page,
    browser,
    ownServer,
  }) => {
    const env = {
      ...provider.env,
      PLUMBLINE_FIRST_ADMIN: 'first@example.com',
      PLUMBLINE_ALLOWED_DOMAINS: 'example.org',
    }
    const { url, link } = await ownServer({ env })
    expect(link).toBe(url)
    const colleague = await browser.newPage({ storageState: SIGNED_OUT })

    await signIn(colleague, url, 'colleague@example.com', 'Cancel')
    await expect(colleague.getByText('The sign-in did not finish')).toBeVisible()
    await signIn(colleague, url, 'unverified@example.org')
    await expect(colleague.getByText('Your email address is not verified')).toBeVisible()
    await signIn(colleague, url, 'colleague@example.com')
    await expect(colleague.getByText('You are not a member')).toBeVisible()
    await signIn(colleague, url, 'joiner@example.org')
    await expect(colleague.getByRole('button', { name: /joiner@example\.org viewer/i })).toBeVisible()

    await signIn(page, `${url}/settings/members`, 'first@example.com')
    await expect(page.getByRole('row', { name: 'joiner@example.org' })).toContainText('Through example.org')
    await addMember(page, 'colleague@example.com', 'Approver')
    await expect(page.getByRole('row', { name: 'colleague@example.com' })).toBeVisible()
    await signIn(colleague, url, 'colleague@example.com')
    await expect(colleague.getByRole('button', { name: /colleague@example\.com approver/i })).toBeVisible()

    await removeMember(page, 'colleague@example.com')
    await colleague.reload()
    await expect(colleague.getByRole('heading', { name: 'Sign in' })).toBeVisible()
    await colleague.close()
  })

  test("with personal credentials, Google sees the person's token", async ({ page, server, project, ownServer }) => {
    const gateway = await startTokenGateway(server.emulatorUrl)
    const { url } = await ownServer({
      env: {
        ...provider.env,
        PLUMBLINE_FIRST_ADMIN: 'first@example.com',
        PLUMBLINE_CREDENTIALS: 'person',
        PLUMBLINE_GOOGLE_ENDPOINT: gateway.url,
        PLUMBLINE_PROJECTS: project,
      },
    })
    await signIn(page, url, 'first@example.com')
    await expect(page.getByRole('button', { name: /first@example\.com/ })).toBeVisible()
    await page.request.get(`${url}/api/v1/resources/projects/${project}/patchDeployments/mine`)
    const call = gateway.calls.find(({ path }) => path.endsWith('/patchDeployments/mine'))!
    expect(await provider.ownerOf(call.token)).toBe('first@example.com')
    await gateway.close()
  })
})

test('behind an https proxy, the cookie is secure and browsers are told to stay on https', async ({ ownServer }) => {
  const origin = 'https://plumbline.example.com'
  const { url, link } = await ownServer({ env: { PLUMBLINE_PUBLIC_URL: origin } })
  // What a proxy would pass on from a browser that submits the form before its scripts have loaded.
  const address = link.replace(origin, url)
  const form = new FormData()
  const html = await (await fetch(address)).text()
  for (const [, name, value = ''] of html.matchAll(/<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?/g))
    form.append(name, value)
  const answer = await fetch(address, { method: 'POST', body: form, headers: { origin }, redirect: 'manual' })

  const cookie = answer.headers.getSetCookie().find((line) => line.startsWith('__Host-plumbline-'))
  expect(cookie?.split('; ')).toEqual(expect.arrayContaining(['Secure', 'HttpOnly', 'Path=/']))
  expect(answer.headers.get('strict-transport-security')).toMatch(/max-age/)
  expect((await fetch(`${url}/api/v1/runs`, { headers: { cookie: cookie!.split(';')[0] } })).status).toBe(200)
})
