import { routes } from '@/lib/common/routes'
import { ComputeProject, DAILY_SNAPSHOTS, REGION, ZONE } from '@/test/support/compute'
import { expect, test } from './support'
import { applyAndVerify, expectAccessible } from './support/pages'

test('an overdue backup leads to its cause and its fix, and clears', async ({ page, project, cloud, api }) => {
  const google = new ComputeProject(cloud, project)
  const snapshotProperties = { guestFlush: true }
  await google.addPolicy('nightly', {
    snapshotSchedulePolicy: { ...DAILY_SNAPSHOTS.snapshotSchedulePolicy, snapshotProperties },
  })
  const resourcePolicies = [`${REGION}/resourcePolicies/nightly`]
  for (const name of ['ledger', 'web'])
    await google.call('POST', `${ZONE}/disks`, { name, sizeGb: 10, resourcePolicies })
  const from = new Date(Date.now() - 4 * 86_400_000).toISOString()
  const items = [{ disk: 'ledger', outcome: 'SKIPPED', onlyGuestFlush: true, from }]
  await cloud.call('PUT', `/emulator/v1/projects/${project}/snapshotFaults`, { items })
  await cloud.call('POST', `/emulator/v1/projects/${project}/snapshotHistory`, { days: 20 })
  await api.call('GET', `/findings?project=${project}&refresh=true`)

  await page.goto(routes.findings({ project, rule: 'backup-overdue' }))
  const finding = page.getByRole('listitem').filter({ hasText: 'ledger has had no good snapshot' })
  await expect(finding).toContainText('The schedule asks for guest flush')
  await page.goto(`/projects/${project}/${resourcePolicies[0]}?tab=snapshots`)
  await expect(page.getByRole('table', { name: 'Snapshots taken' }).getByRole('row').nth(1)).toContainText('web')
  await page.getByRole('link', { name: 'See by disk' }).click()
  const ledger = page.getByRole('table', { name: 'Backups' }).getByRole('row', { name: /ledger/ })
  await expect(ledger).toContainText(/Overdue.*days missed/)
  await expectAccessible(page)

  await ledger.getByRole('link', { name: 'guest flush is on' }).click()
  await finding.getByRole('button', { name: /without guest flush/ }).click()
  await expect(page.getByRole('button', { name: /^Apply/ })).toBeVisible()
  await applyAndVerify(page)
  await page.goto(routes.report('backups', { project }))
  await expect(ledger).toContainText(/On schedule.*nightly-no-flush/)
  await page.goto(routes.findings({ project }))
  await expect(page.getByText('No open findings')).toBeVisible()
})
