import { addVms, arrangePatchFault, patchJobsOf, vmStatesOf } from '@/test/support/patch-fleet'
import { expect, test } from './support'
import { apply, runStatus } from './support/pages'

test("a failed job's finding is fixed and clears, and a CVE's VMs are previewed", async ({ page, cloud, project }) => {
  await addVms(
    cloud,
    project,
    ['web-1', 'web-2', 'db-1'].map((name) => ({ name, reports: true })),
  )
  await arrangePatchFault(cloud, project, { instance: 'web-2', reason: 'The disk is full.', count: 1 })
  const job = { displayName: 'web', instanceFilter: { instanceNamePrefixes: ['web'] } }
  await cloud.call('POST', `/v1/projects/${project}/patchJobs:execute`, job)
  await expect.poll(() => patchJobsOf(cloud, project)).toMatchObject([{ state: 'COMPLETED_WITH_ERRORS' }])

  const failures = page.getByRole('region', { name: 'Failed patch job' })
  const applyButton = page.getByRole('button', { name: /^Apply/ })
  await page.goto(`/findings?project=${project}`)
  await expect(failures).toContainText('left 1 VM unpatched: web-2 (failed). The disk is full.')
  await failures.getByRole('button', { name: 'Patch the failed ones again' }).click()
  await expect(applyButton).toBeVisible()
  await apply(page)
  await expect(runStatus(page)).toContainText('Succeeded')
  expect(await vmStatesOf(cloud, (await patchJobsOf(cloud, project))[0])).toEqual({ 'web-2': 'SUCCEEDED' })
  await page.goto(`/findings?project=${project}`)
  await expect(page.getByRole('region', { name: 'Vulnerable VM' }).getByRole('listitem')).toHaveText([/db-1/])
  await expect(failures).toBeHidden()

  await page.goto(`/reports/patching?project=${project}&q=cve-2099-1101`)
  await expect(page.getByText('CVE-2099-1101 is open on 1 VM')).toBeVisible()
  await expect(page.getByRole('table', { name: 'Patching' }).getByRole('row')).toHaveText([/VM/, /db-1.*Fix available/])
  await page.getByRole('button', { name: 'Patch 1 VM' }).click()
  await expect(applyButton).toBeVisible()
  await expect(page.getByText('Patches 1 VM and reboots those that need it')).toBeVisible()
})
