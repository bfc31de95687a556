import { routes } from '@/lib/common/routes'
import { KINDS } from '@/lib/resources/registry'
import { expect, test } from './support'
import { expectAccessible, settledPreview } from './support/pages'

for (const kind of KINDS) {
  test(`the pages of a ${kind.label.toLowerCase()} are accessible and fit a phone`, async ({ page, api }) => {
    const { items } = await api.call('GET', `/resources?project=acme-prod&kind=${kind.name}`)
    const pages = [
      routes.list(kind, { project: 'acme-prod' }),
      routes.resource(items[0].id),
      routes.create(kind),
      routes.edit(items[0].id),
    ]
    await page.setViewportSize({ width: 375, height: 740 })
    for (const [index, url] of pages.entries()) {
      await page.goto(url)
      await expect(page.getByRole('heading', { level: 1 })).toBeVisible()
      if (index >= 2) await settledPreview(page)
      await expectAccessible(page)
      expect(await page.evaluate(() => document.documentElement.scrollWidth), url).toBe(375)
    }
    await expect(await settledPreview(page)).toContainText('Only what you touch is sent')
  })
}

test('a typed project is kept from page to page, and the theme across a reload', async ({ page }) => {
  await page.goto(routes.activity())
  await expect(page.getByRole('complementary', { name: 'Target' })).toContainText('Emulator')
  await page.getByRole('button', { name: /All projects/ }).click()
  await page.keyboard.type('never-listed')
  await expect(page.getByRole('option', { name: /Use “never-listed”/ })).toBeVisible()
  await page.keyboard.press('Enter')
  await page.waitForURL('/activity?project=never-listed')
  await page.getByRole('link', { name: 'Node templates' }).click()
  await page.waitForURL('/node-templates?project=never-listed')

  await page.getByRole('button', { name: /^Account/ }).click()
  await page.getByRole('menuitemradio', { name: 'Dark' }).click()
  await page.reload()
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(12, 13, 16)')
})

test('an address that leads nowhere says so', async ({ page }) => {
  for (const url of [
    '/no-such-kind',
    '/projects/acme-prod/zones/x/nodeGroups/Y',
    '/a/b/c',
    '/plans/nothing',
    '/runs/nothing',
  ]) {
    await page.goto(url)
    await expect(page.getByText('Not found', { exact: true }), url).toBeVisible()
  }
})
