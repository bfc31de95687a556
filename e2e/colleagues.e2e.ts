import type { Page } from '@playwright/test'
import { withValue } from '@/lib/common/paths'
import { routes } from '@/lib/common/routes'
import { DAILY_SNAPSHOTS, REGION } from '@/test/support/compute'
import { addDisks, diskPath, policiesOn } from '@/test/support/policies'
import { expect } from './support'
import { test } from './support/node-groups'
import { applyAndVerify, expectAccessible, previewOf, settledPreview } from './support/pages'

const CYCLE = 'snapshotSchedulePolicy.schedule'
const HOURLY = withValue({}, `${CYCLE}.hourlySchedule`, { hoursInCycle: 4, startTime: '01:00' })
const WEEKLY = withValue({}, `${CYCLE}.weeklySchedule.dayOfWeeks`, [{ day: 'MONDAY', startTime: '02:00' }])

const policyId = (project: string) => `projects/${project}/${REGION}/resourcePolicies/nightly`
const clusterId = (project: string) => `projects/${project}/locations/us-central1-a/clusters/shop`
const poolId = (project: string, name: string) => `${clusterId(project)}/nodePools/${name}`
const aCluster = (project: string, spec: object = {}) => ({
  id: clusterId(project),
  spec: { nodePools: ['web', 'batch'].map((name) => ({ name, nodeCount: 1 })), ...spec },
})
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const disk = (page: Page, name: string) => page.getByRole('checkbox', { name: new RegExp(`^${name}\\b`) })

async function previewAttaching(page: Page, project: string, name: string) {
  await page.goto(routes.resource(policyId(project)))
  await button(page, 'Attach disks').click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await disk(page, name).check()
  await button(page, 'Preview').click()
  await page.waitForURL(/\/plans\//)
}

test("a form left open, and its restored draft, keep a colleague's disks", async ({
  page,
  signInAs,
  project,
  api,
  compute,
}) => {
  const disks = ['old', 'mine', 'theirs', 'later']
  await addDisks(compute, ...disks)
  await api.given({ id: policyId(project), spec: { ...DAILY_SNAPSHOTS, attachments: [diskPath('old')] } })
  const colleague = await signInAs('operator')
  await page.goto(routes.edit(policyId(project)))
  await disk(page, 'old').uncheck()

  await previewAttaching(colleague, project, 'theirs')
  await applyAndVerify(colleague)
  await disk(page, 'mine').check()
  await expect(previewOf(page)).toContainText('Attach to disk mine')
  await expect(previewOf(page)).not.toContainText('Detach from disk theirs')

  await previewAttaching(colleague, project, 'later')
  await applyAndVerify(colleague)
  await page.reload()
  await expect(page.getByText('Fields that you edited have changed since')).toBeVisible()
  await expect(await settledPreview(page)).toContainText('Detach from disk old')
  await applyAndVerify(page)
  const attached = await Promise.all(disks.map((name) => policiesOn(compute, diskPath(name))))
  expect(attached).toEqual([[], ['nightly'], ['nightly'], ['nightly']])
})

test('"Preview again" on a stale plan keeps a colleague\'s disk', async ({ page, signInAs, project, compute }) => {
  await Promise.all([addDisks(compute, 'mine', 'theirs'), compute.addPolicy('nightly')])
  const colleague = await signInAs('operator')
  await previewAttaching(page, project, 'mine')
  await previewAttaching(colleague, project, 'theirs')
  await applyAndVerify(colleague)

  const stale = page.url()
  await button(page, 'Apply').click()
  await button(page, 'Preview again').click()
  await page.waitForURL((url) => url.href !== stale)
  await applyAndVerify(page)
  for (const name of ['mine', 'theirs']) expect(await policiesOn(compute, diskPath(name))).toEqual(['nightly'])
})

test('two people each authorize a network, and both stay', async ({ page, signInAs, project, api, cloud }) => {
  const masterAuthorizedNetworksConfig = { enabled: true, cidrBlocks: [{ cidrBlock: '192.0.2.0/24' }] }
  await api.given(aCluster(project, { masterAuthorizedNetworksConfig }))
  const colleague = await signInAs('operator')
  for (const [person, range] of [
    [page, '198.51.100.0/24'],
    [colleague, '203.0.113.0/24'],
  ] as const) {
    await person.goto(routes.edit(clusterId(project)))
    await button(person, 'Private nodes and control plane access').click()
    const networks = person.locator('[data-anchor$="cidrBlocks"]')
    await networks.getByRole('button', { name: /^Add/ }).click()
    await networks.getByRole('textbox', { name: 'Range' }).last().fill(range)
    await expect(previewOf(person)).toContainText(range)
  }
  await applyAndVerify(colleague)

  await button(page, 'Apply').click()
  await button(page, 'Preview again').click()
  await expect(previewOf(page)).toContainText('2 others unchanged')
  await applyAndVerify(page)
  const { cidrBlocks } = (await cloud.get(`/v1/${clusterId(project)}`)).masterAuthorizedNetworksConfig
  expect(cidrBlocks.map(({ cidrBlock }) => cidrBlock).sort()).toEqual([
    '192.0.2.0/24',
    '198.51.100.0/24',
    '203.0.113.0/24',
  ])
})

test('a resize or an edit of a pool that a colleague has deleted is a problem', async ({ page, project, api }) => {
  await api.given(aCluster(project))
  const form = await page.context().newPage()
  await form.goto(routes.edit(poolId(project, 'batch')))
  await settledPreview(form)
  await page.goto(routes.resource(poolId(project, 'batch')))
  await button(page, 'Resize').click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await api.given({ id: poolId(project, 'batch'), absent: true })

  await page.getByRole('textbox', { name: 'Nodes per zone' }).fill('2')
  await button(page, 'Preview').click()
  await expect(page.getByRole('dialog')).toContainText('batch has been deleted')
  await form.getByRole('textbox', { name: 'Nodes per zone' }).fill('2')
  await expect(previewOf(form)).toContainText('batch has been deleted')
  await expect(button(form, 'Apply')).toBeDisabled()
})

test('pausing a deployment that a colleague has deleted is a problem', async ({ page, project, api }) => {
  const id = `projects/${project}/patchDeployments/nightly`
  const recurringSchedule = { frequency: 'DAILY', timeOfDay: { hours: 3 }, timeZone: { id: 'UTC' } }
  await api.given({ id, spec: { instanceFilter: { all: true }, recurringSchedule } })
  await page.goto(routes.resource(id))
  await expect(button(page, 'Pause')).toBeVisible()
  await api.given({ id, absent: true })
  await button(page, 'Pause').click()
  await expect(page.getByText('nightly has been deleted')).toBeVisible()
})

test('drift that has grown since the page showed it is not set back unseen', async ({
  page,
  project,
  api,
  compute,
}) => {
  await addDisks(compute, 'first', 'second')
  await api.given({ id: policyId(project), spec: { ...DAILY_SNAPSHOTS, attachments: [] } })
  const attach = (name: string) =>
    compute.call('POST', `${diskPath(name)}/addResourcePolicies`, {
      resourcePolicies: [compute.link(`${REGION}/resourcePolicies/nightly`)],
    })
  await attach('first')
  await page.goto(routes.resource(policyId(project)))
  await expect(button(page, 'Preview restore')).toBeVisible()
  await attach('second')
  await button(page, 'Preview restore').click()
  await expect(page.getByText('has changed again since you looked')).toBeVisible()
})

test('a bulk edit of the start time leaves hourly and weekly schedules as they are', async ({
  page,
  project,
  compute,
}) => {
  const specs = { daily: DAILY_SNAPSHOTS, hourly: HOURLY, weekly: WEEKLY }
  await Promise.all(Object.entries(specs).map(([name, spec]) => compute.addPolicy(name, spec)))
  await page.goto(`/resource-policies?project=${project}`)
  await page.getByLabel('Select all on this page').click()
  await expect(page.getByText('3 resources selected')).toBeVisible()
  await button(page, 'Edit together').click()
  await page.getByLabel('Field to change').selectOption({ label: 'Start time (Daily)' })
  await page.getByLabel('Your time').selectOption({ label: '09:00' })
  await button(page, 'Preview').click()
  await expect(page.getByRole('main')).toContainText('Start time is left alone: Snapshot frequency is “Hourly”')
  await applyAndVerify(page)

  expect(await compute.get(`${REGION}/resourcePolicies/hourly`)).toMatchObject(HOURLY)
  expect(await compute.get(`${REGION}/resourcePolicies/weekly`)).toMatchObject(WEEKLY)
  expect(await compute.get(`${REGION}/resourcePolicies/daily`)).toMatchObject(
    withValue({}, `${CYCLE}.dailySchedule.startTime`, '09:00'),
  )
})

test("the palette's Enter waits for the rows of what was typed", async ({ page }) => {
  await page.goto(routes.activity())
  await page.getByRole('button', { name: 'Search' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.keyboard.type('delete ')
  await expect(page.getByRole('option', { selected: true })).toContainText(/^Delete (?!payments)/)

  let answer = () => {}
  const held = new Promise<void>((resolve) => (answer = resolve))
  await page.route(/\/resources\?.*q=/, (route) => held.then(() => route.continue()))
  await page.keyboard.type('payments')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('option').first()).toBeDisabled()
  await expect(page.getByRole('option', { selected: true })).toHaveCount(0)
  answer()
  await expect(page.getByRole('heading', { name: 'Delete payments', exact: true })).toBeVisible()
})

test('the form asks how a pool is replaced, and keeps the answer', async ({ page, project, api }) => {
  await api.given(aCluster(project))
  await page.goto(routes.edit(poolId(project, 'web')))
  const deleteFirst = page.getByRole('radio', { name: /^Delete first/ })
  await settledPreview(page)
  await expect(deleteFirst).toBeHidden()
  await page.getByRole('switch', { name: 'Spot VMs' }).click()
  await expect(page.getByRole('radio', { name: /^Through a temporary pool/ })).toBeChecked()
  await deleteFirst.check()
  await settledPreview(page)
  await expectAccessible(page)

  await page.reload()
  await expect(deleteFirst).toBeChecked()
  await button(page, 'View as code').click()
  await expect(page.getByRole('dialog')).toContainText('replacement: delete-first')
  await expect(page.getByRole('dialog')).not.toContainText('basedOn')
  await page.keyboard.press('Escape')
  await settledPreview(page)
  const link = await page.getByRole('link', { name: 'Open as a page' }).getAttribute('href')
  const { changes } = await api.call('GET', link!)
  const writes = changes[0].calls.map(({ method }) => method).filter((method) => ['POST', 'DELETE'].includes(method))
  expect(writes).toEqual(['DELETE', 'POST'])
})
