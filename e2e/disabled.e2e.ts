import type { Page } from '@playwright/test'
import { routes } from '@/lib/common/routes'
import { expect, test } from './support'

const PROD = 'projects/acme-prod'
const CLUSTER = `${PROD}/locations/us-central1/clusters/storefront`
const RESOURCES = [
  `${PROD}/regions/us-central1/nodeTemplates/n2-licensed`,
  `${PROD}/zones/us-central1-a/nodeGroups/licensed-sql`,
  `${PROD}/regions/us-central1/resourcePolicies/daily-backups`,
  `${PROD}/patchDeployments/linux-weekly`,
  CLUSTER,
  `${CLUSTER}/nodePools/web`,
]

async function expectReasons(page: Page, url: string) {
  await page.goto(url)
  await expect(page.locator('main :is([aria-busy=true], [aria-label=Loading])')).toHaveCount(0)
  const disabled = page.locator('main :is([aria-disabled=true], :disabled:not(fieldset))')
  await expect(disabled.first(), url).toBeAttached()
  const unexplained = await disabled.evaluateAll((controls) =>
    controls
      .filter((control) => !control.getAttribute('aria-description') && !control.closest('fieldset:disabled[title]'))
      .map((control) => control.outerHTML),
  )
  expect(unexplained, url).toEqual([])
}

test('every control that a viewer finds disabled says why', async ({ signInAs, api }) => {
  const viewer = await signInAs('viewer')
  const plan = await api.plan({ id: RESOURCES[1], spec: { description: 'Only previewed' } })
  for (const url of [...RESOURCES.map((id) => routes.resource(id)), routes.plan(plan.id)])
    await expectReasons(viewer, url)
  await expect(viewer.getByText('Changes need the operator role')).toBeVisible()
})

for (const url of [...RESOURCES.map((id) => routes.edit(id)), routes.delete(CLUSTER), routes.files()]) {
  test(`every control that is disabled at ${url} says why`, ({ page }) => expectReasons(page, url))
}
