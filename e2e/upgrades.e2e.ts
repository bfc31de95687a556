import { readFileSync } from 'node:fs'
import { TestEmulator } from '@/test/support/emulator'
import { expect, SIGNED_OUT, test } from './support'
import { apply, expectAccessible } from './support/pages'

// It changes the demo's clusters, so it has a console of its own.
test.use({ storageState: SIGNED_OUT })
test.slow()

const CLUSTERS = [
  'acme-staging/locations/us-central1-a/clusters/warehouse-staging',
  'acme-prod/locations/us-central1-a/clusters/warehouse-us',
  'acme-prod/locations/europe-west1-b/clusters/warehouse-eu',
]

test('three clusters go up two minor versions in two stages, and a colleague promotes the second', async ({
  ownServer,
  signInAs,
}) => {
  const server = await ownServer({ args: ['--operation-ms', '0'] })
  const cloud = TestEmulator.at(server.emulatorUrl!)
  const minorsOf = async (id: string) => {
    const { currentMasterVersion, nodePools } = await cloud.get(`/v1/projects/${id}`)
    return [currentMasterVersion, nodePools[0].version].map((version) => version.slice(0, 4)).join(' ')
  }
  const page = await signInAs('operator', server.url)
  const dialog = page.getByRole('dialog')
  const stage = (number: number) => dialog.getByRole('group', { name: `Stage ${number}` })

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Reports' }).click()
  await expect(page.getByRole('row').nth(1)).toContainText(/legacy-apps.*days left.*reports.*At the skew limit/)
  await expect(page.getByRole('row', { name: /storefront/ })).toContainText('seasonal-sale')
  await page.getByLabel('Select storefront').click()
  await expect(page.getByText('1 cluster selected')).toBeVisible()
  await page.getByRole('searchbox').fill('warehouse')
  await expect(page).toHaveURL(/q=warehouse/)
  await expect(page.getByRole('row')).toHaveCount(4)
  const saving = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Download CSV' }).click()
  expect(readFileSync(await (await saving).path(), 'utf8').match(/clusters\/[\w-]+/g)).toHaveLength(3)

  await page.getByLabel('Select all on this page').check()
  await page.getByRole('button', { name: 'Upgrade in stages' }).click()
  await dialog.getByLabel('Version').selectOption('1.35.6-gke.1250000')
  await expect(dialog).toContainText('storefront in acme-prod is past it')
  await expect(stage(1)).toContainText('1 cluster in acme-staging')
  await expect(stage(2).getByLabel('Hold until promoted')).toBeChecked()

  await stage(1).getByLabel('Soak').fill('a while')
  await dialog.getByRole('button', { name: 'Preview' }).click()
  await expect(stage(1).getByLabel('Soak')).toHaveAttribute('aria-invalid', 'true')
  await expectAccessible(page)
  await page.reload()
  await expect(stage(1).getByLabel('Soak')).toHaveValue('a while')
  await stage(1).getByLabel('Soak').fill('1s')
  await dialog.getByRole('button', { name: 'Preview' }).click()
  await expect(page).toHaveURL(/\/plans\//)
  await apply(page)

  const colleague = await signInAs('approver', server.url)
  await colleague.goto(page.url())
  const promote = colleague.getByRole('button', { name: /^Promote/ })
  await expect(promote).toBeEnabled()
  expect(await Promise.all(CLUSTERS.map(minorsOf))).toEqual(['1.35 1.35', '1.33 1.33', '1.33 1.33'])
  await promote.click()
  await expect(colleague.getByText('Applied and verified')).toBeVisible({ timeout: 60_000 })
  expect(await Promise.all(CLUSTERS.map(minorsOf))).toEqual(['1.35 1.35', '1.35 1.35', '1.35 1.35'])

  await page.goto('/upgrades?support=ending')
  await expect(page.getByRole('table').getByRole('link')).toHaveText(['legacy-apps'])
})
