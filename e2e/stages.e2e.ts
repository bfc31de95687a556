import type { Page } from '@playwright/test'
import { routes } from '@/lib/common/routes'
import { expect, test } from './support'
import { apply, expectAccessible, expectNoOverflow, PHONE, runStatus } from './support/pages'

const clusterId = (project: string) => `projects/${project}/locations/us-central1-a/clusters/shop`

async function expectPresentable(page: Page) {
  await expectAccessible(page)
  const size = page.viewportSize()!
  await page.setViewportSize(PHONE)
  await expectNoOverflow(page)
  await page.setViewportSize(size)
}

test('a first stage that turns unhealthy in its soak keeps every call from production', async ({
  page,
  project,
  api,
  cloud,
}) => {
  const [staging, production] = [`${project}-b`, `${project}-a`]
  const clusters = (spec: (env: string) => object) => [
    { id: clusterId(production), spec: spec('prod') },
    { id: clusterId(staging), spec: spec('staging') },
  ]
  await api.given(...clusters((env) => ({ resourceLabels: { env }, nodePools: [{ name: 'web', nodeCount: 1 }] })))
  const writesBefore = await cloud.writes(production)
  const plan = await api.plan(...clusters((env) => ({ resourceLabels: { env, team: 'shop' } })))

  await page.goto(routes.plan(plan.id))
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Stage…' }).click()
  await expect(dialog).toBeVisible()
  await dialog.getByRole('button', { name: 'Propose by label' }).click()
  const first = dialog.getByRole('group', { name: 'Stage 1' })
  await expect(first).toContainText(`1 change in ${staging}`)
  await dialog.getByRole('button', { name: 'Move stage 1 later' }).press('Enter')
  await expect(first.getByLabel('Name')).toHaveValue('prod')
  await expect(dialog.getByRole('button', { name: 'Move stage 2 later' })).toBeFocused()
  await page.keyboard.press('Shift+Tab')
  await page.keyboard.press('Enter')
  await dialog.getByRole('group', { name: 'Stage 2' }).getByLabel('Hold until promoted').uncheck()
  await first.getByLabel('Soak').fill('a while')
  await dialog.getByRole('button', { name: 'Preview in stages' }).click()
  await expect(first.getByLabel('Soak')).toHaveAttribute('aria-invalid', 'true')
  await expectPresentable(page)
  await page.reload()
  await expect(first.getByLabel('Soak')).toHaveValue('a while')
  await first.getByLabel('Soak').fill('20s')
  await first.getByLabel('Hold until promoted').check()
  await dialog.getByRole('button', { name: 'Preview in stages' }).click()

  await expect(page.getByRole('list', { name: 'Stages' })).toContainText(
    /Stage 1: staging.*Held until.*soaks for 20s.*Stage 2: prod/,
  )
  await expectPresentable(page)
  await apply(page)
  await expect(runStatus(page)).toHaveText('Held')
  await expectPresentable(page)
  await page.goto(routes.reviews({ project: staging }))
  await expect(page.getByRole('link', { name: 'Reviews 1 waiting' })).toBeVisible()
  await page.getByRole('link', { name: /^Stage staging/ }).click()
  await page.getByRole('button', { name: 'Promote' }).click()

  await expect(runStatus(page)).toContainText('Soaking until')
  await expect(page.getByRole('listitem', { name: 'staging' })).toContainText(/\ds left of 20s/)
  await cloud.call('POST', `/emulator/v1/${clusterId(staging)}:setHealth`, { message: 'Nodes cannot register.' })
  const outcome = page.getByRole('alert').filter({ hasText: 'A failed soak stopped the rollout' })
  await expect(outcome).toContainText('Nodes cannot register.', { timeout: 40_000 })
  await expect(outcome).toContainText('Not done: “Set the labels” on shop in prod')
  await expect(page.getByRole('listitem', { name: 'prod' })).toContainText('Skipped')
  expect(await cloud.writes(production)).toEqual(writesBefore)
  await expectPresentable(page)

  await outcome.getByRole('button', { name: 'Revert' }).click()
  await page.waitForURL(/\/plans\//)
  await expect(page.getByText(`In ${staging} ·`)).toBeVisible()
})
