import { expect, test } from './support'
import { applyAndVerify, expectAccessible } from './support/pages'

test('a failing control gets an exception, then its fix, and clears', async ({ page, api, project }) => {
  const spec = { initialNodeCount: 1, legacyAbac: { enabled: true } }
  await api.given(
    ...['one', 'two'].map((name) => ({ kind: 'Cluster', project, location: 'us-central1-a', name, spec })),
  )
  const report = `/reports/hardening?project=${project}`
  const dialog = page.getByRole('dialog')
  const cell = (text: string) => page.getByRole('button', { name: `No legacy ABAC on ${text}` })

  await page.goto(report)
  await cell('one: Fails').click()
  await expect(dialog).toBeVisible()
  await dialog.getByRole('button', { name: 'Make an exception' }).click()
  await dialog.getByLabel('Reason').fill('Moving to RBAC')
  await dialog.getByRole('button', { name: 'Save exception' }).click()
  await expect(dialog.getByLabel('Last day')).toHaveAttribute('aria-invalid', 'true')
  await dialog.getByLabel('Last day').fill(new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10))
  await dialog.getByRole('button', { name: 'Save exception' }).click()
  await expect(dialog.getByRole('button', { name: 'End the exception' })).toBeVisible()
  await expectAccessible(page)
  await page.goto(`/findings?project=${project}&dismissed=true`)
  await expect(page.getByText(/Exception through .* UTC/)).toBeVisible()
  await page.getByRole('link', { name: 'See the exception' }).click()
  await cell('one').click()
  await expect(dialog).toBeVisible()
  await dialog.getByRole('button', { name: 'Preview the fix' }).click()
  await expect(page).toHaveURL(/\/plans\//)
  await expect(page.getByText('Give them RBAC bindings first')).toBeVisible()
  await applyAndVerify(page)

  await page.goto(report)
  await expect(page.getByRole('img', { name: 'No legacy ABAC on one: Passes' })).toBeVisible()
  await expect(cell('two: Fails')).toBeVisible()
  await page.getByLabel('Select all on this page').click()
  await expect(page.getByText('2 clusters selected')).toBeVisible()
  await page.getByRole('button', { name: 'Fix in stages' }).click()
  await dialog.getByLabel('Control').selectOption('workload-identity')
  await dialog.getByRole('button', { name: 'Propose by project' }).click()
  await dialog.getByRole('button', { name: 'Preview' }).click()
  await expect(page.getByRole('list', { name: 'Stages' })).toContainText('4 changes')
})
