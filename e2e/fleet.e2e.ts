import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import { ComputeProject, DAILY_SNAPSHOTS, REGION, ZONE } from '@/test/support/compute'
import { TestEmulator } from '@/test/support/emulator'
import { expect, test } from './support'
import { tabTo } from './support/keyboard'
import { apply, applyAndVerify, expectAccessible, openTab, pick, settledPreview } from './support/pages'

const policy = (project: string, name: string, spec: object = {}) => ({
  kind: 'ResourcePolicy',
  project,
  location: 'us-central1',
  name,
  spec: { ...DAILY_SNAPSHOTS, ...spec },
})

const region = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true })

async function openPreview(page: Page, button: Locator): Promise<void> {
  await button.click()
  await expect(page.getByRole('button', { name: /^Apply/ })).toBeVisible()
}

test('drift is seen on the home page, and restored through a preview', async ({ page, project, cloud, api }) => {
  const google = new ComputeProject(cloud, project)
  await api.given(policy(project, 'nightly', { description: 'Ours' }))
  await page.goto(`/?project=${project}`)
  await expect(region(page, 'Needs attention')).toContainText('1 open finding')
  await expect(page.getByRole('link', { name: /drifted resource/ })).toBeHidden()

  await google.call('PATCH', `${REGION}/resourcePolicies/nightly`, { description: 'Theirs' })
  await page.getByRole('button', { name: 'Refresh' }).click()
  await expect(page.getByText('Description changed outside Plumbline')).toBeVisible()
  await page.getByRole('link', { name: 'Review drift' }).click()
  await expect(region(page, 'Drift').getByRole('row', { name: /Description/ })).toContainText('Ours → Theirs')
  await expect(region(page, 'Drift')).toContainText(/emulator@example\.com outside Plumbline.*resourcePolicies\.patch/)
  await openTab(page, 'History')
  await expect(region(page, 'History')).toContainText('Changed outside Plumbline')
  await page.getByRole('button', { name: 'Read audit logs' }).click()
  await expect(page.getByRole('link', { name: 'through Plumbline' })).toBeVisible()
  await expectAccessible(page)

  await page.goBack()
  await openPreview(page, page.getByRole('button', { name: 'Preview restore' }))
  expect((await google.get(`${REGION}/resourcePolicies/nightly`)).description).toBe('Theirs')
  await applyAndVerify(page)
  expect((await google.get(`${REGION}/resourcePolicies/nightly`)).description).toBe('Ours')
  await page.goto(`/resources?project=${project}&drifted=true`)
  await expect(page.getByText('No resources match')).toBeVisible()
})

test('a deletion from outside can be accepted', async ({ page, project, cloud, api }) => {
  await api.given(policy(project, 'nightly'))
  await new ComputeProject(cloud, project).call('DELETE', `${REGION}/resourcePolicies/nightly`)
  await page.goto(`/projects/${project}/${REGION}/resourcePolicies/nightly`)
  await page.getByRole('button', { name: 'Accept the deletion' }).click()
  await expect(page.getByText('Drift accepted')).toBeVisible()
  await expect(region(page, 'Drift')).toBeHidden()
})

test('one of a group of findings is dismissed with a reason, and the others are fixed with one preview', async ({
  page,
  project,
  cloud,
}) => {
  const google = new ComputeProject(cloud, project)
  await Promise.all([
    google.addPolicy('daily'),
    ...['ledger', 'logs', 'scratch'].map((name) => google.call('POST', `${ZONE}/disks`, { name, sizeGb: 10 })),
  ])
  await page.goto(`/findings?project=${project}&rule=disk-without-snapshots`)
  const finding = (disk: string) => page.getByRole('listitem').filter({ hasText: disk }).last()
  await expect(region(page, 'Disk without snapshots').getByRole('listitem')).toHaveText([
    /3 disks have no snapshot schedule/,
  ])
  await page.getByRole('button', { name: '3 findings' }).click()
  await expect(page.getByText('scratch (10 GB)')).toBeVisible()
  await expectAccessible(page)

  await finding('scratch').getByRole('button', { name: 'Dismiss' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.getByRole('button', { name: 'Dismiss finding' }).click()
  await expect(page.getByRole('dialog')).toContainText('Say why')
  await page.getByLabel('Reason').fill('Rebuilt every night')
  await page.getByRole('button', { name: 'Dismiss finding' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()

  await openPreview(page, page.getByRole('button', { name: 'Schedule snapshots of 2 disks' }))
  await applyAndVerify(page)
  expect((await google.get(`${ZONE}/disks/ledger`)).resourcePolicies).toHaveLength(1)
  await page.goto(`/findings?project=${project}`)
  await expect(page.getByText('No open findings')).toBeVisible()
  await page.getByRole('link', { name: 'Dismissed' }).click()
  await expect(finding('scratch')).toContainText('Rebuilt every night')
})

test('a search is kept in the URL, and its results are edited with one plan', async ({ page, project, cloud }) => {
  const google = new ComputeProject(cloud, project)
  const labelled = (name: string) => ({
    snapshotSchedulePolicy: { ...DAILY_SNAPSHOTS.snapshotSchedulePolicy, snapshotProperties: { labels: { of: name } } },
  })
  await Promise.all(['gold-a', 'gold-b', 'silver'].map((name) => google.addPolicy(name, labelled(name))))
  await page.goto(`/resource-policies?project=${project}`)
  await page.getByRole('button', { name: 'Export' }).click()
  await expect(page.getByRole('menu')).toBeVisible()
  const saving = page.waitForEvent('download')
  await page.getByRole('menuitem', { name: 'These results as CSV' }).click()
  expect(readFileSync(await (await saving).path(), 'utf8')).toContain('"silver"')

  await page.getByRole('searchbox').fill('gold')
  await expect(page).toHaveURL(/q=gold/)
  await page.getByRole('link', { name: 'Name', exact: true }).click()
  await expect(page.getByRole('table').getByRole('link', { name: /gold|silver/ })).toHaveText(['gold-b', 'gold-a'])
  await page.getByLabel('Select all on this page').focus()
  for (const key of ['ArrowDown', 'Space', 'ArrowDown', 'Space']) await page.keyboard.press(key)
  await expect(page.getByText('2 resources selected')).toBeVisible()
  await page.keyboard.press('Enter')
  await tabTo(page.getByRole('button', { name: 'Edit together' }), 3)
  await page.keyboard.press('Enter')
  // The arrow keys go through the fields without leaving any behind.
  await page.getByLabel('Field to change').press('ArrowDown')
  await page.keyboard.press('ArrowDown')
  await page.getByLabel('Field to change').selectOption('snapshotSchedulePolicy.snapshotProperties.labels')
  await page.getByRole('dialog').getByRole('button', { name: /^Add/ }).click()
  await page.getByRole('dialog').getByRole('textbox').first().fill('tier')
  await page.getByRole('dialog').getByRole('textbox').last().fill('gold')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Preview', exact: true }).click()
  await expect(page.getByRole('heading', { name: /^Update resource policies .* and .*: / })).toBeVisible()
  await applyAndVerify(page)

  const { items } = await google.get(`${REGION}/resourcePolicies`)
  expect(
    items.map((item: ReturnType<typeof labelled>) => item.snapshotSchedulePolicy.snapshotProperties.labels),
  ).toEqual([{ of: 'gold-a', tier: 'gold' }, { of: 'gold-b', tier: 'gold' }, { of: 'silver' }])
})

test("a deletion is reverted, and the preview says what can't come back", async ({ page, project, cloud, api }) => {
  const { spec, ...address } = policy(project, 'nightly', { description: 'Ours' })
  await api.given({ ...address, spec })
  const run = await api.given({ ...address, absent: true })
  await page.goto(`/runs/${run.id}`)
  await openPreview(page, page.getByRole('button', { name: 'Revert' }))
  await expect(page.getByText("can't come back")).toBeVisible()
  await applyAndVerify(page)
  expect((await new ComputeProject(cloud, project).get(`${REGION}/resourcePolicies/nightly`)).description).toBe('Ours')
})

test('the palette reaches a resource, which is cloned to another region', async ({ page, project, cloud, api }) => {
  await api.given(policy(project, `only-${project}`, { description: 'Copied' }))
  await page.goto(`/calendar?project=${project}`)
  await expect(page.getByText('Nothing is scheduled.')).toHaveCount(7)
  await page.keyboard.press('Control+k')
  await page.getByRole('dialog').getByRole('combobox').fill(`only-${project}`)
  await expect(page.getByRole('option', { name: `Edit only-${project}` })).toBeVisible()
  await expectAccessible(page)
  await page.keyboard.press('Enter')

  await page.getByRole('link', { name: 'Clone' }).click()
  await page.getByLabel('Name', { exact: true }).fill(`only-${project}`)
  await pick(page, 'Region', 'europe-west1')
  await expect(await settledPreview(page)).toContainText(`Create resource policy only-${project}`)
  await applyAndVerify(page)
  const copy = await new ComputeProject(cloud, project).get(`regions/europe-west1/resourcePolicies/only-${project}`)
  expect(copy.description).toBe('Copied')
})

test('a folder of Terraform is dropped, a variable supplied, and the plan applied', async ({
  page,
  project,
  cloud,
}, info) => {
  const folder = info.outputPath('infra')
  const files = {
    'variables.tf': 'variable "hour" {\n  type = number\n}\n',
    'main.tf': `resource "google_storage_bucket" "logs" { name = "logs" }
resource "google_compute_resource_policy" "nightly" {
  name        = "nightly"
  region      = "us-central1"
  descriptoin = "Backups"
  snapshot_schedule_policy {
    schedule {
      daily_schedule {
        days_in_cycle = 1
        start_time    = format("%02d:00", var.hour)
      }
    }
  }
}`,
    '.terraform/ignored.tf': 'this is not HCL',
  }
  mkdirSync(`${folder}/.terraform`, { recursive: true })
  for (const [name, content] of Object.entries(files)) writeFileSync(`${folder}/${name}`, content)
  await page.goto(`/files?project=${project}`)
  await expect(page.getByText('Removing a block or a manifest deletes nothing')).toBeVisible()
  await settledPreview(page)

  // Only the browser itself can make a drop that holds a real folder.
  const browser = await page.context().newCDPSession(page)
  const { x, y } = (await page.getByLabel('Pasted text').boundingBox())!
  const drag = { x: x + 50, y: y + 50, data: { items: [], files: [folder], dragOperationsMask: 1 } }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, ...drag })
  await expect(page.getByRole('list', { name: 'Files' }).getByRole('listitem')).toHaveCount(2)

  await page.getByLabel('hour', { exact: true }).fill('3')
  await page.getByRole('button', { name: 'infra/main.tf:5' }).click()
  await expectAccessible(page)
  await page.keyboard.insertText('description = "Backups"')
  await expect(page.getByText(/does not manage 1 block.*google_storage_bucket\.logs/)).toBeVisible()
  await settledPreview(page)
  await applyAndVerify(page)
  expect(await new ComputeProject(cloud, project).get(`${REGION}/resourcePolicies/nightly`)).toMatchObject({
    description: 'Backups',
    snapshotSchedulePolicy: { schedule: { dailySchedule: { startTime: '03:00' } } },
  })
})

test('the home page leads a newcomer to a first change, and shows what others have started', async ({
  page,
  project,
  cloud,
}) => {
  const google = new ComputeProject(cloud, project)
  await google.call('POST', `${ZONE}/disks`, { name: 'ledger', sizeGb: 10 })
  await cloud.arrange({ kind: 'slow-operation', project, path: 'nodeTemplates', durationMs: 600_000 })
  await google.raw('POST', `${REGION}/nodeTemplates`, { name: 'theirs', nodeType: 'n2-node-80-640' })
  await page.goto(`/?project=${project}`)
  await expect(region(page, 'In flight')).toContainText('theirs')
  await openPreview(page, page.getByRole('button', { name: 'Preview the fix' }))
  await apply(page)
  await expect(page.getByText('Applied and verified')).toBeVisible()
  await page.goto(`/?project=${project}`)
  await expect(region(page, 'Snapshot coverage')).toContainText('100%')
  await expect(region(page, 'Make your first change')).toBeHidden()
})

test("the home page's count of failed runs leads to just those runs", async ({ page, project, cloud, api }) => {
  for (const name of ['mended', 'broken']) {
    await cloud.arrange({ kind: 'failed-operation', project, count: 1 })
    await api.finish(await api.start(await api.plan(policy(project, name))))
  }
  await api.given(policy(project, 'mended'))
  await page.goto(`/?project=${project}`)
  await page.getByRole('link', { name: '1 failed run' }).click()
  const runs = page.getByRole('table', { name: 'Runs' }).getByRole('link')
  await expect(runs).toHaveText([/broken/])
  await page.getByRole('link', { name: 'Failed', exact: true }).click()
  await expect(runs).toHaveText([/broken/, /mended/])
})

test('what could not be read is not shown as all clear', async ({ page, project, cloud }) => {
  await cloud.arrange({ kind: 'api-disabled', project, service: 'container.googleapis.com' })
  for (const path of ['/', '/findings', '/clusters']) {
    await page.goto(`${path}?project=${project}`)
    await expect(page.getByText('None was found, but some may be missing'), path).toBeVisible()
  }
  await page.getByText('The Kubernetes Engine API is off').click()
  await expect(page.getByRole('code').last()).toHaveText(
    `gcloud services enable container.googleapis.com --project ${project}`,
  )
  await expectAccessible(page)
  await page.goto(`/node-groups?project=${project}`)
  await expect(page.getByText('No node groups were found')).toBeVisible()
})

test('on a cloud with no project, the home page says how to choose one', async ({ page, ownServer }) => {
  const cloud = await TestEmulator.start()
  const { link } = await ownServer({ env: { PLUMBLINE_GOOGLE_ENDPOINT: cloud.url } })
  await page.goto(link)
  await page.getByRole('button', { name: /^Sign in/ }).click()
  await expect(page.getByText('No project is in view')).toBeVisible()
  await expectAccessible(page)
  await cloud.close()
})

test.describe('in Tokyo', () => {
  test.use({ timezoneId: 'Asia/Tokyo' })

  test("the demo's calendar is in the viewer's zone, and marks collisions", async ({ page }) => {
    await page.goto('/calendar?project=acme-staging&from=2031-01-06')
    // 03:00 in Berlin, where the deployment's schedule is.
    const run = region(page, 'Tuesday, Jan 7').getByRole('listitem').filter({ hasText: 'Patch run nightly' })
    await expect(run).toContainText('11:00–12:00')
    await expect(run).toContainText('Collision: nightly runs while office-hours has dev-1 and dev-2 stopped.')
    await expectAccessible(page)
    await page.goto('/?project=acme-prod')
    await expectAccessible(page)
    await region(page, 'Snapshot coverage')
      .getByRole('link', { name: /^Without/ })
      .click()
    const disks = page.getByRole('table', { name: 'Backups' })
    await expect(disks).toContainText('sql-reports-1')
    await expect(disks).not.toContainText(/On schedule|GKE/)
  })
})
