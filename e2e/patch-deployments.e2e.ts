import type { Page } from '@playwright/test'
import { addVms, arrangePatchFault, patchJobsOf, vmStatesOf } from '@/test/support/patch-fleet'
import { expect, test } from './support'
import { apply, applyAndVerify, expectAccessible, previewOf } from './support/pages'

const WINDOWS_VMS = ['a', 'a', 'b', 'b', 'b', 'b'].map((zone, index) => ({
  name: `win-${index}`,
  zone: `us-central1-${zone}`,
  labels: { os: 'windows' },
  kind: 'windows' as const,
}))

const deployment = (project: string, spec?: object) => ({
  kind: 'PatchDeployment',
  project,
  name: 'windows',
  spec: {
    instanceFilter: { groupLabels: [{ labels: { os: 'windows' } }] },
    oneTimeSchedule: { executeTime: '2091-01-01T00:00:00Z' },
    rollout: { mode: 'ZONE_BY_ZONE', disruptionBudget: { percent: 50 } },
    ...spec,
  },
})

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const vm = (page: Page, name: string) => page.getByRole('group', { name })

async function applyAndOpenJob(page: Page) {
  await apply(page)
  // The run's progress moves the link, so a click could land beside it.
  await page.getByRole('link', { name: 'Open the job' }).press('Enter')
  await expect(page.getByRole('heading', { name: /^Patch job/ })).toBeVisible()
}

test.beforeEach(({ cloud, project }) => addVms(cloud, project, [...WINDOWS_VMS, { name: 'linux-0' }]))

test('a monthly Windows rollout at 50 percent is created, run, and watched to its end', async ({
  page,
  cloud,
  project,
}) => {
  await page.goto(`/patch-deployments/new?project=${project}`)
  await page.getByLabel('Name', { exact: true }).fill('windows')
  await page.getByRole('button', { name: 'Days after Patch Tuesday' }).click()
  await page.getByRole('button', { name: /Add label group/i }).click()
  await page.getByRole('group', { name: 'Label group 1' }).getByRole('button', { name: /^Add/ }).click()
  await page.getByLabel('Key 1').fill('os')
  await page.getByLabel('Value 1').fill('windows')
  await page.getByRole('textbox', { name: 'Time of day' }).fill('00:00')
  await page.getByRole('textbox', { name: /^Percent of/ }).fill('50')

  const preview = previewOf(page)
  await expect(preview).toContainText('6 VMs match now. 4 waves, with at most 2 VMs down at once.')
  await expect(preview).toContainText('3 days after Patch Tuesday at 00:00 UTC')
  await expect(preview.getByRole('table', { name: 'Rollout' }).getByRole('rowheader')).toHaveText([
    'us-central1-a',
    'us-central1-b',
  ])
  await expect(preview.getByRole('img', { name: /^\w{3} \d{4}: \d+$/ })).toHaveCount(10)
  await expectAccessible(page)
  await applyAndVerify(page)
  const live = await cloud.get(`/v1/projects/${project}/patchDeployments/windows`)
  expect([live.rollout.disruptionBudget, live.recurringSchedule.timeOfDay]).toEqual([{ percent: 50 }, {}])

  await page.goto(`/projects/${project}/patchDeployments/windows`)
  await button(page, 'Run now').click()
  await expect(page.getByText('Patches 6 VMs and reboots those that need it, up to 2 at a time.')).toBeVisible()
  expect(await patchJobsOf(cloud, project)).toEqual([])
  await applyAndOpenJob(page)
  await expect(page.getByText('6 of 6 patched')).toBeVisible()
  await expect(page.getByRole('region', { name: 'us-central1-b' })).toContainText('4 succeeded')
  expect(await patchJobsOf(cloud, project)).toMatchObject([{ state: 'SUCCEEDED' }])
})

test('a job stops when failures use up its budget, and the failed VM is run again', async ({
  page,
  api,
  cloud,
  project,
}) => {
  await api.given(deployment(project))
  await arrangePatchFault(cloud, project, { instance: 'win-0', reason: 'The disk is full.', count: 1 })
  await page.goto(`/projects/${project}/patchDeployments/windows`)
  await button(page, 'Run now').click()
  await applyAndOpenJob(page)

  await expect(page.getByText('Failures used up the budget in us-central1-a')).toBeVisible()
  await expect(vm(page, 'win-0')).toContainText('The disk is full.')
  await expect(page.getByRole('region', { name: 'us-central1-b' })).toContainText('4 never started')
  await expectAccessible(page)

  await button(page, 'Re-run 1 failed VM').click()
  await applyAndOpenJob(page)
  await expect(page.getByText('1 of 1 patched')).toBeVisible()
  expect(await vmStatesOf(cloud, (await patchJobsOf(cloud, project))[0])).toEqual({ 'win-0': 'SUCCEEDED' })
})

test('a job that the schedule started is listed, followed and cancelled', async ({ page, cloud, project }) => {
  await arrangePatchFault(cloud, project, { instance: 'win-1', outcome: 'HANG', stage: 'REBOOTING' })
  const { spec } = deployment(project, { oneTimeSchedule: { executeTime: new Date(Date.now() + 5000).toISOString() } })
  await cloud.call('POST', `/v1/projects/${project}/patchDeployments?patchDeploymentId=windows`, spec)
  await expect.poll(() => patchJobsOf(cloud, project)).toHaveLength(1)

  await page.goto(`/projects/${project}/patchDeployments/windows`)
  await page
    .getByRole('table', { name: 'Jobs' })
    .getByRole('row', { name: /Patching.*Schedule/ })
    .getByRole('link')
    .click()
  await expect(vm(page, 'win-1')).toContainText('Rebooting')
  await expect(vm(page, 'win-2')).toContainText('Waiting')

  const other = await page.context().newPage()
  await other.goto(page.url())
  await button(other, 'Cancel job').click()
  await apply(other)
  await page.bringToFront()
  await expect(vm(page, 'win-1')).toContainText('Interrupted (rebooting)')
  await expect(button(page, 'Re-run 5 remaining VMs')).toBeVisible()
})

test('a deployment is paused, and the form changes its schedule, rollout and scripts in place', async ({
  page,
  api,
  cloud,
  project,
}) => {
  const script = { gcsObject: { bucket: 'scripts', object: 'drain.sh', generationNumber: '17' } }
  await api.given(deployment(project, { patchConfig: { preStep: { linuxExecStepConfig: script } } }))
  const id = `projects/${project}/patchDeployments/windows`
  await page.goto(`/${id}`)
  await button(page, 'Pause').click()
  await applyAndVerify(page)

  await page.goto(`/edit/${id}`)
  await page.getByRole('radio', { name: 'Recurring' }).click()
  await page.getByLabel('Frequency').selectOption('MONTHLY')
  await page.getByRole('radio', { name: 'By date' }).click()
  await page.getByRole('textbox', { name: 'Day of the month' }).fill('31')
  await page.getByRole('checkbox', { name: 'Limit how many VMs are down at once' }).uncheck()
  await page.getByRole('textbox', { name: 'Time limit in minutes' }).fill('90')
  await page.getByRole('button', { name: 'Script before patching' }).click()
  await page.getByRole('textbox', { name: /generation/ }).fill('18')
  await page.getByRole('switch', { name: 'Linux pre-patch script' }).click()
  const preview = previewOf(page)
  await expect(preview).toContainText('November are skipped')
  await expect(preview).toContainText('Without a rollout')
  await expect(preview).toContainText('These runs happen only if it is resumed.')
  await expect(preview).toContainText('drain.sh')
  await applyAndVerify(page)

  const live = await cloud.get(`/v1/${id}`)
  expect(live).toMatchObject({ state: 'PAUSED', duration: '5400s', recurringSchedule: { monthly: { monthDay: 31 } } })
  expect([live.rollout, live.oneTimeSchedule, live.patchConfig?.preStep?.linuxExecStepConfig]).toEqual([
    undefined,
    undefined,
    undefined,
  ])
})
