import type { Page } from '@playwright/test'
import { routes } from '@/lib/common/routes'
import { DAILY_SNAPSHOTS, ComputeProject } from '@/test/support/compute'
import { expect, test } from './support'
import { settledPreview } from './support/pages'

/** The names of the controls in view that lie wholly or partly under something that sticks to the window. */
function covered(page: Page, selector: string): Promise<string[]> {
  return page.locator(selector).evaluateAll((controls) => {
    const bars = [...document.querySelectorAll('main *')].filter((one) => getComputedStyle(one).position === 'sticky')
    const isUnder = (control: Element, bar: Element): boolean => {
      const [a, b] = [control.getBoundingClientRect(), bar.getBoundingClientRect()]
      return !bar.contains(control) && a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right
    }
    return controls.filter((one) => bars.some((bar) => isUnder(one, bar))).map((one) => one.ariaLabel ?? one.outerHTML)
  })
}

test("nothing covers a control of a colleague's plan, however far it is scrolled", async ({ page, api, project }) => {
  const place = { kind: 'ResourcePolicy', project, location: 'us-central1' }
  await page.goto(routes.plan((await api.plan({ ...place, name: 'nightly', spec: DAILY_SNAPSHOTS })).id))
  await expect(page.getByRole('button', { name: 'Approve' })).toBeVisible()
  for (const width of [1440, 1024, 390]) {
    await page.setViewportSize({ width, height: 900 })
    for (let top = 0; top < 800; top += 80) {
      await page.evaluate((y) => window.scrollTo(0, y), top)
      expect(await covered(page, 'main :is(button, a, textarea)')).toEqual([])
    }
  }
})

test('on a phone, the focus stays clear of the bars of a list and a form', async ({ page, cloud, project }) => {
  const compute = new ComputeProject(cloud, project)
  await Promise.all(Array.from({ length: 10 }, (_, index) => compute.addPolicy(`nightly-${index}`)))
  async function walk(): Promise<void> {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab')
      await expect.poll(() => covered(page, ':focus:is(a, button, input, select, textarea)')).toEqual([])
    }
  }
  await page.setViewportSize({ width: 320, height: 560 })
  await page.goto(routes.list({ slug: 'resource-policies' }, { project }))
  await page.getByLabel('Select all on this page').click()
  await expect(page.getByText('10 resources selected')).toBeVisible()
  await walk()
  await page.goto(routes.edit(`projects/${project}/regions/us-central1/resourcePolicies/nightly-0`))
  await settledPreview(page)
  await page.getByRole('form').getByRole('textbox').first().focus()
  await walk()
})

test("the focus at the sidebar's foot leaves a page with a bar where it is", async ({ page, project }) => {
  await page.goto(routes.create({ slug: 'clusters' }, { project }))
  await settledPreview(page)
  for (const width of [1440, 1100]) {
    await page.setViewportSize({ width, height: 900 })
    await page.getByRole('link', { name: 'Emulator', exact: true }).focus()
    await page.keyboard.press('Tab')
    await expect(page.getByRole('button', { name: /^Account/ })).toBeFocused()
    expect(await page.evaluate(() => window.scrollY)).toBe(0)
  }
})
