import { routes } from '@/lib/common/routes'
import { REGION } from '@/test/support/compute'
import { expect, signInToDemo } from './support'
import { test } from './support/node-groups'
import { applyAndVerify, previewOf, settledPreview } from './support/pages'

const TERRAFORM = `variable "name" {}
variable "note" {
  sensitive = true
}
resource "google_compute_node_template" "this" {
  name        = var.name
  description = var.note
  region      = "us-central1"
  node_type   = "n2-node-80-640"
}`

test('pasted files outlast a reload and a new sign-in, but sensitive values are not stored', async ({
  page,
  project,
  compute,
}) => {
  const [text, name, note] = ['Pasted text', 'name', 'note'].map((label) => page.getByLabel(label, { exact: true }))
  await page.goto(routes.files({ project }))
  await text.fill(TERRAFORM)
  await page.getByLabel('Title', { exact: true }).fill('Spare hosts')
  await page.getByLabel('Link', { exact: true }).fill('https://git.example.com/pull/7')
  await name.fill('first')
  await note.fill('hush-hush')
  await expect(previewOf(page)).toContainText('Create node template first')
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain('hush-hush')

  await page.reload()
  await expect(name).toHaveValue('first')
  await expect(note).toHaveValue('')
  await settledPreview(page)
  await page.context().clearCookies()
  await name.fill('second')
  await signInToDemo(page)
  await expect(text).toHaveValue(TERRAFORM)
  await note.fill('hush-hush')
  await expect(previewOf(page)).toContainText('Create node template second')
  await applyAndVerify(page)
  expect(await compute.get(`${REGION}/nodeTemplates/second`)).toMatchObject({ description: 'hush-hush' })
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Spare hosts')
  await expect(page.getByRole('link', { name: 'git.example.com/pull/7' })).toHaveAttribute('href', /^https:/)
  await page.goto(routes.activity({ project }))
  await expect(page.getByRole('row', { name: /Spare hosts/ })).toContainText(/template second.*pull\/7/)
  await page.goto(routes.home({ project }))
  await expect(page.getByRole('listitem').filter({ hasText: 'Spare hosts' })).toContainText(/template second.*pull\/7/)

  await page.goto(routes.files({ project }))
  await expect(text).toHaveValue('')
  await text.fill('kind: NodeGroup')
  await page.reload()
  await page.getByRole('button', { name: 'Start over' }).click()
  await expect(text).toHaveValue('')
})

test("a review's comment outlasts a new sign-in, and goes once it is sent", async ({ page, api, compute, groupId }) => {
  await compute.addGroup(1)
  await page.goto(routes.plan((await api.plan({ id: groupId, spec: { size: 2 } })).id))
  const [note, send] = [page.getByLabel('Your note'), page.getByRole('button', { name: 'Comment' })]
  await note.fill('Is the quota there?')
  await page.context().clearCookies()
  await send.click()
  await signInToDemo(page)
  await expect(note).toHaveValue('Is the quota there?')
  await send.click()
  await expect(page.getByRole('list', { name: 'Review history' })).toContainText('Is the quota there?')
  await expect(note).toHaveValue('')
  await page.reload()
  await expect(note).toHaveValue('')
})

test('a resize outlasts a new sign-in, and goes once it is previewed', async ({ page, compute, groupId }) => {
  await compute.addGroup(1)
  await page.goto(routes.resource(groupId))
  await page.getByRole('button', { name: 'Resize' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  const size = page.getByRole('textbox', { name: 'Number of nodes' })
  await size.fill('3')
  await page.context().clearCookies()
  await size.press('Enter')
  await signInToDemo(page)
  await expect(size).toHaveValue('3')
  await size.press('Enter')
  await page.waitForURL(/\/plans\//)

  await page.goto(routes.resource(groupId))
  await page.getByRole('button', { name: 'Resize' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await expect(size).toHaveValue('1')
})

test('a bulk edit comes back with its selection, until it is cancelled', async ({ page, project, compute }) => {
  await Promise.all(['a', 'b', 'c'].map((name) => compute.addPolicy(name)))
  await page.goto(`/resource-policies?project=${project}`)
  await page.getByLabel('Select all on this page').click()
  await expect(page.getByText('3 resources selected')).toBeVisible()
  await page.getByRole('button', { name: 'Edit together' }).click()
  await page.getByLabel('Field to change').selectOption('snapshotSchedulePolicy.retentionPolicy.maxRetentionDays')
  const dialog = page.getByRole('dialog', { name: 'Edit 3 resource policies' })
  await dialog.getByRole('textbox').fill('45')

  await page.reload()
  await expect(dialog.getByRole('textbox')).toHaveValue('45')
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await page.getByRole('button', { name: 'Clear', exact: true }).click()
  await expect(page.getByRole('region', { name: 'Selection' })).toBeHidden()
})
