import { routes } from '@/lib/common/routes'
import { sparePort } from '@/scripts/support/ports.js'
import { ComputeProject } from '@/test/support/compute'
import { TestEmulator } from '@/test/support/emulator'
import { policyIn } from '@/test/support/policies'
import { expect } from './support'
import { GROUP, test } from './support/node-groups'
import { apply, applyAndVerify, expectAccessible, previewOf, runStatus } from './support/pages'

const TWO_CALLS = { description: 'Grown', size: 3 }

test('a run is followed through a reload and a crash of the server', async ({ page, ownServer }) => {
  test.slow()
  const cloud = await TestEmulator.start({ operationMs: 0 })
  const compute = new ComputeProject(cloud)
  await compute.addGroup(1)
  const env = { PLUMBLINE_GOOGLE_ENDPOINT: cloud.url }
  const args = ['--port', String(await sparePort())]
  const first = await ownServer({ env, args })
  await page.goto(first.link)
  await page.getByRole('button', { name: /^Sign in/ }).click()
  await page.waitForURL(({ pathname }) => pathname !== '/sign-in')
  await cloud.arrange({ kind: 'rate-limit', path: 'addNodes' })
  await page.goto(first.url + routes.edit(`projects/${compute.id}/${GROUP}`, { size: 3 }))
  await apply(page)
  await expect(page.getByText(/^Waiting for/)).toBeVisible()
  await page.reload()
  await expect(runStatus(page)).toHaveText('Running')

  await first.program.stop('SIGKILL')
  await expect(page.getByText('Reconnecting to the server')).toBeVisible()
  await cloud.clearFaults()
  await ownServer({ env, args, dataDir: first.dataDir })
  await expect(page.getByText('Applied and verified')).toBeVisible({ timeout: 60_000 })
  expect(await compute.get(GROUP)).toMatchObject({ size: 3 })
  await cloud.close()
})

test('an arranged failure fails the run, which says what was done and offers the rest', async ({
  page,
  project,
  cloud,
  compute,
  groupId,
}) => {
  await compute.addGroup(1)
  await page.goto(routes.emulator({ project }))
  await page.getByLabel('Failure', { exact: true }).selectOption('quota')
  await page.getByRole('button', { name: 'Arrange' }).click()
  await expect(page.getByRole('row', { name: /Quota exceeded/ })).toContainText('0 of 1')
  await expectAccessible(page)

  await page.goto(routes.edit(groupId, TWO_CALLS))
  await apply(page)
  const outcome = page.getByRole('main').getByRole('alert')
  const failedRun = page.url()
  await expect(outcome).toContainText("Quota 'CPUS' exceeded")
  await expect(outcome).toContainText(/Done: nothing\.Not done: .*Add 2 nodes/)
  const [head] = (await (await page.request.get(failedRun)).text()).split('</head>')
  expect(head, 'A title that comes later is missing after a refresh').toContain('<title>Run: ')
  await expectAccessible(page)

  await cloud.arrange({ kind: 'failed-operation', project, path: 'addNodes', count: 1 })
  await page.getByRole('button', { name: 'Preview the rest' }).click()
  await page.waitForURL(/\/plans\//)
  await apply(page)
  await expect(outcome).toContainText(/Done: “.*”\.Not done: “Add 2 nodes”/)
  await page.getByRole('button', { name: 'Preview the rest' }).click()
  await expect(previewOf(page).getByRole('row')).toHaveText([/Number of nodes.*1 → 3/])
  await applyAndVerify(page)
  expect(await compute.get(GROUP)).toMatchObject(TWO_CALLS)

  await page.goto(routes.activity({ project }))
  await expect(page.getByRole('row', { name: /Update node group hosts/ })).toHaveText([
    /Succeeded/,
    /Failed.*Put right/,
    /Failed.*Put right/,
  ])
  await expectAccessible(page)
  await page.getByLabel('Person').selectOption('admin@example.com')
  await page.waitForURL(/actor=/)
  await page.getByLabel('Search runs').fill('description HOSTS')
  await page.waitForURL(/q=description/)
  await expect(page.getByRole('row', { name: /Update node group hosts/ })).toHaveCount(2)
  await page.getByRole('link', { name: 'Not put right' }).click()
  await expect(page.getByText('No run matches')).toBeVisible()
  await page.goto(failedRun)
  await expect(outcome).toContainText('Put right since')
})

test('a cancelled run starts no further step', async ({ page, project, cloud, compute, groupId }) => {
  await compute.addGroup(1)
  await cloud.arrange({ kind: 'rate-limit', project, only: 'writes' })
  await page.goto(routes.edit(groupId, TWO_CALLS))
  await apply(page)
  await page.getByRole('button', { name: 'Cancel run' }).click()
  await page.getByRole('button', { name: 'Cancel the run' }).click()
  await expect(runStatus(page)).toHaveText('Cancelled')
  await expect(page.getByText('The run was cancelled by admin@example.com')).toBeVisible()
  expect(await compute.get(GROUP)).toMatchObject({ size: 1 })

  await page.goto(routes.emulator({ project }))
  await page
    .getByRole('row', { name: /Rate limit/ })
    .getByRole('button', { name: 'Clear' })
    .click()
  await expect(page.getByText('None is arranged')).toBeVisible()
})

test("the emulator's page edits a resource as a colleague would", async ({ page, project, compute, groupId }) => {
  await compute.addGroup(1)
  const before = await compute.get(GROUP)
  await page.goto(routes.emulator({ project }))
  await page.getByRole('combobox', { name: 'Resource' }).fill(groupId)
  // Its suggestions may cover the button.
  await page.keyboard.press('Tab')
  await page.getByRole('button', { name: 'Edit it' }).click()
  await expect(page.getByText('A colleague has edited hosts')).toBeVisible()
  expect(await compute.get(GROUP)).not.toEqual(before)
})

test('a plan of 1,000 changes is shown in part, and filtered as a whole', async ({ page, project, api }) => {
  const template = { kind: 'NodeTemplate', project, location: 'us-central1', spec: { nodeType: 'n2-node-80-640' } }
  const plan = await api.plan(...Array.from({ length: 1000 }, (_, index) => ({ ...template, name: `t-${index}-x` })))
  await page.goto(routes.plan(plan.id))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^Create 1,000 (resource policies|node templates)$/)
  const rows = page.getByRole('group', { name: 'Changes' }).getByRole('button', { name: /^Create t-/ })
  await expect(rows).toHaveCount(50)
  await expectAccessible(page)
  await page.getByLabel('Filter changes').fill('t-987-x')
  await rows.filter({ hasText: 't-987-x' }).click()
  await expect(rows).toHaveCount(1)
  await expect(page.getByRole('row', { name: /Node type/ })).toContainText('n2-node-80-640')
})

test('one odd value among many changes stands out, and can be found', async ({ page, project, api, compute }) => {
  const names = Array.from({ length: 60 }, (_, index) => `p-${index}`)
  await Promise.all(names.map((name) => compute.addPolicy(name)))
  const keptFor = (maxRetentionDays: number) => ({ snapshotSchedulePolicy: { retentionPolicy: { maxRetentionDays } } })
  const plan = await api.plan(...names.map((name) => policyIn(project, keptFor(name === 'p-57' ? 365 : 30), name)))
  await page.goto(routes.plan(plan.id))
  await expect(page.getByRole('group', { name: 'New values' })).toContainText(
    /30 days in 59 resources.*365 days in 1 resource/,
  )
  await expect(page.getByLabel('Your note')).toBeVisible()
  await page.getByLabel('Filter changes').fill('365 days')
  await expect(page.getByRole('group', { name: 'Changes' }).getByRole('button')).toHaveText([
    /p-57.*Not set → 365 days/,
  ])
  await expect(page.getByText('1 of 60 resources')).toBeVisible()

  await page.getByLabel('Show', { exact: true }).selectOption('update')
  await page.reload()
  await expect(page.getByLabel('Filter changes')).toHaveValue('365 days')
  await expect(page.getByLabel('Show', { exact: true })).toHaveValue('update')
  await expect(page.getByText('1 of 60 resources')).toBeVisible()
})
