import { routes } from '@/lib/common/routes'
import { TERRAFORM_LABEL } from '@/lib/common/terraform-mark'
import { expect, test } from './support'
import { expectAccessible, expectNoOverflow, PHONE, settledPreview } from './support/pages'

test('what Terraform made is marked, and its edit shows the same change in HCL', async ({ page, project, api }) => {
  const cluster = `projects/${project}/locations/us-central1-a/clusters/shop`
  const spec = { resourceLabels: { [TERRAFORM_LABEL]: 'true' }, nodePools: [{ name: 'web', nodeCount: 1 }] }
  await api.given({ id: cluster, spec })
  await api.call('GET', `/resources?project=${project}&refresh=true`)

  await page.goto(routes.resources({ project }))
  await expect(page.getByRole('row').filter({ hasText: 'Terraform' })).toHaveCount(2)
  await page.getByLabel('Select web').check()
  await page.getByRole('button', { name: 'Edit together' }).click()
  await expect(page.getByRole('dialog').getByRole('note')).toContainText('Terraform made')

  await page.goto(routes.resource(cluster))
  await expect(page.getByRole('note')).toContainText('Terraform made this cluster')

  await page.goto(routes.edit(`${cluster}/nodePools/web`))
  await expect(page.getByRole('note')).toContainText("Terraform made this pool's cluster")
  await page.getByRole('combobox', { name: 'Machine type' }).fill('n2-standard-8')
  await page.keyboard.press('Tab')
  const lines = page.getByRole('group', { name: 'Terraform lines' })
  await expect(lines).toContainText(/"shop_web" {\s+node_config {\s+machine_type = "n2-standard-8"\s+}\s+}/)
  const preview = await settledPreview(page)
  await expect(preview).toContainText('Its next apply will undo this change')
  await expect(preview.getByRole('button', { name: 'Copy Terraform lines' })).toBeEnabled()
  await expectAccessible(page)
  await page.setViewportSize(PHONE)
  await expectNoOverflow(page)
})
