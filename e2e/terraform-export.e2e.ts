import { routes } from '@/lib/common/routes'
import { policyIn } from '@/test/support/policies'
import { expect, test } from './support'
import { expectAccessible, settledPreview } from './support/pages'

test('an edit that is not yet applied exports as the whole resource', async ({ page, project, api }) => {
  await api.given(policyIn(project))
  await page.goto(routes.edit(`projects/${project}/regions/us-central1/resourcePolicies/policy`))
  await page.getByLabel('Description').fill('Costs ${money}')
  await settledPreview(page)

  await page.getByRole('button', { name: 'View as code' }).click()
  await page.getByRole('tab', { name: 'Terraform' }).click()
  const code = page.getByRole('group', { name: 'Terraform' })
  await expect(code).toContainText('to = google_compute_resource_policy.policy')
  await expect(code).toContainText('description = "Costs $${money}"')
  await expect(code).toContainText('daily_schedule {')
  await expectAccessible(page)
})
