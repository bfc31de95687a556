import { routes } from '@/lib/common/routes'
import { expect, signInToDemo } from './support'
import { GROUP, test } from './support/node-groups'
import { applyAndVerify, previewOf, settledPreview } from './support/pages'

function newGroup(project: string, spec: object = {}) {
  const prefill = { project, location: 'us-central1-a', name: 'hosts', spec: { nodeTemplate: 'n2', size: 1, ...spec } }
  return routes.create({ slug: 'node-groups' }, prefill)
}

test('refused input is kept, with each problem beside its field, across a reload and a new sign-in', async ({
  page,
  project,
  compute,
}) => {
  await compute.addTemplate()
  await page.goto(newGroup(project))
  await page.getByLabel('Name', { exact: true }).fill('Bad <b>name</b>')
  await page.getByLabel('Number of nodes').fill('three')

  async function expectKeptAndRefused() {
    await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Bad <b>name</b>')
    await expect(page.getByLabel('Name', { exact: true })).toHaveAccessibleDescription(
      /"Bad <b>name<\/b>" can't be used/,
    )
    await expect(page.getByLabel('Number of nodes')).toHaveValue('three')
    await expect(page.getByLabel('Number of nodes')).toHaveAccessibleDescription(/must be a whole number/)
    await expect(page.getByRole('button', { name: 'Apply' })).toBeDisabled()
  }

  await expectKeptAndRefused()
  await page.reload()
  await expectKeptAndRefused()
  await page.context().clearCookies()
  await page.getByLabel('Description').fill('Typed after the sign-in expired')
  await signInToDemo(page)
  await expectKeptAndRefused()
  await expect(page.getByLabel('Description')).toHaveValue('Typed after the sign-in expired')

  await page.getByRole('button', { name: 'Start over' }).click()
  await expect(previewOf(page)).toContainText('Create node group hosts')
})

test('a problem unfolds its section, and one that belongs to no field is shown too', async ({
  page,
  project,
  compute,
}) => {
  await compute.addTemplate()
  await page.goto(newGroup(project, { descripton: 'typo' }))
  await expect(previewOf(page)).toContainText('Did you mean')
  const timeouts = page.getByRole('button', { name: 'Timeouts' })
  await settledPreview(page)
  await page.clock.install()
  await page.clock.pauseAt(Date.now() + 60_000)
  await timeouts.click()
  await page.getByLabel('Create timeout').fill('soon')
  await timeouts.click()
  await expect(page.getByLabel('Create timeout')).toBeHidden()
  await page.clock.resume()
  await expect(page.getByLabel('Create timeout')).toBeVisible()
  await expect(page.getByLabel('Create timeout')).toHaveAccessibleDescription(/must be a duration/)
})

test('a create form never edits a resource that has its name', async ({ page, project, compute }) => {
  await compute.addGroup(3)
  await page.goto(newGroup(project))
  await expect(page.getByLabel('Name', { exact: true })).toHaveAccessibleDescription(/already there/)
  await expect(page.getByRole('button', { name: 'Apply' })).toBeDisabled()
  await page.getByRole('link', { name: 'Edit the existing one' }).click()
  await expect(page.getByLabel('Number of nodes')).toHaveValue('3')
})

test("a preview older than the typing can't be applied", async ({ page, compute, groupId }) => {
  await compute.addGroup(1)
  await page.goto(routes.edit(groupId, { size: 2 }))
  await expect(await settledPreview(page)).toContainText('1 → 2')

  let release = () => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  await page.route('**/preview', (route) => held.then(() => route.continue()))
  await page.getByLabel('Number of nodes').fill('4')
  const applyButton = page.getByRole('button', { name: 'Apply' })
  await expect(applyButton).toHaveAccessibleDescription('The preview is being updated.')
  await applyButton.click({ force: true })
  await expect(previewOf(page)).toContainText('1 → 2')
  release()

  await applyAndVerify(page)
  expect(await compute.get(GROUP)).toMatchObject({ size: 4 })
})

test("a plan can't be applied before its harm and calls are drawn", async ({ page, project, compute }) => {
  await compute.addTemplate()
  const unnamed = { project, location: 'us-central1-a', spec: { nodeTemplate: 'n2', size: 1 } }
  await page.goto(routes.create({ slug: 'node-groups' }, unnamed))
  await page.getByLabel('Number of nodes').fill('2')

  let release = () => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  await page.route('**/_next/static/**', (route) => held.then(() => route.continue()))
  await page.getByLabel('Name', { exact: true }).fill('hosts')
  await expect(previewOf(page).getByRole('status').first()).toContainText('hosts')
  await expect(page.getByRole('button', { name: 'Apply' })).toHaveAccessibleDescription('The preview is being updated.')
  release()

  await applyAndVerify(page)
  expect(await compute.get(GROUP)).toMatchObject({ size: 2 })
})

test('a stale preview is refused, nothing is sent, and a fresh one is offered', async ({
  page,
  project,
  cloud,
  compute,
  groupId,
}) => {
  await compute.addGroup(3)
  await page.goto(routes.edit(groupId))
  await page.getByLabel('Number of nodes').fill('6')

  async function expectRefusalAfterColleague(size: number) {
    await expect(previewOf(page)).toContainText(`${size} → 6`)
    await compute.call('POST', `${GROUP}/addNodes`, { additionalNodeCount: 1 })
    const writes = await cloud.writes(project)
    await page.getByRole('button', { name: 'Apply' }).click()
    await expect(page.getByRole('main').getByRole('alert')).toContainText('changed since your preview')
    expect(await cloud.writes(project)).toEqual(writes)
    await page.getByRole('button', { name: 'Preview again' }).click()
    await expect(previewOf(page)).toContainText(`${size + 1} → 6`)
  }

  await expectRefusalAfterColleague(3)
  await page.getByRole('link', { name: 'Open as a page' }).click()
  await page.waitForURL(/\/plans\//)
  await expectRefusalAfterColleague(4)
  await applyAndVerify(page)
  expect(await compute.get(GROUP)).toMatchObject({ size: 6 })
})

test("a draft goes once its plan is applied, also from the plan's own page", async ({ page, compute, groupId }) => {
  await compute.addGroup(1)
  await page.goto(routes.edit(groupId))
  await page.getByLabel('Description').fill('Mine')
  await page.getByRole('link', { name: 'Open as a page' }).click()
  await page.waitForURL(/\/plans\//)
  await applyAndVerify(page)
  await compute.call('PATCH', GROUP, { description: 'Theirs', fingerprint: (await compute.get(GROUP)).fingerprint })
  await page.goto(routes.edit(groupId))
  await expect(page.getByLabel('Description')).toHaveValue('Theirs')
})

test('an approval lapses when the cloud moves, and the page offers a new preview', async ({
  page,
  api,
  compute,
  groupId,
}) => {
  await compute.addGroup(1)
  await page.goto(routes.plan((await api.plan({ id: groupId, spec: { size: 4 } })).id))
  await page.getByRole('button', { name: 'Approve', exact: true }).click()
  await expect(page.getByText('Approved', { exact: true })).toBeVisible()
  await compute.call('POST', `${GROUP}/addNodes`, { additionalNodeCount: 1 })
  await page.reload()
  await expect(page.getByText('Lapsed', { exact: true })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Apply' })).toHaveAccessibleDescription(/out of date/)
  await page.getByRole('button', { name: 'Preview again' }).click()
  await expect(previewOf(page)).toContainText('2 → 4')
})
