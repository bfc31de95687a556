import AxeBuilder from '@axe-core/playwright'
import { expect, type Locator, type Page } from '@playwright/test'

export const PHONE = { width: 375, height: 740 }

export function previewOf(page: Page): Locator {
  return page.getByRole('region', { name: 'Preview' })
}

/** Waits until the preview answers what has been typed. */
export async function settledPreview(page: Page): Promise<Locator> {
  await expect(previewOf(page)).toHaveAttribute('aria-busy', 'false')
  return previewOf(page)
}

/** Chooses one of a picker's suggestions. */
export async function pick(page: Page, label: string, option: string | RegExp): Promise<void> {
  await page.getByRole('combobox', { name: label, exact: true }).click()
  await page.getByRole('listbox').getByRole('option', { name: option }).first().click()
}

/** Applies the preview in view, and arrives at its run. `confirm` is what a destructive plan asks to be typed. */
export async function apply(page: Page, confirm?: string): Promise<void> {
  if (confirm) {
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
    await page.getByLabel(`Type ${confirm} to confirm`).fill(confirm)
  }
  await page.getByRole('button', { name: confirm ? 'Apply and destroy' : 'Apply', exact: true }).click()
  await page.waitForURL(/\/runs\//)
}

export function resourceTabs(page: Page): Locator {
  return page.getByRole('navigation', { name: 'Sections' }).getByRole('link')
}

/** Goes to a tab of a resource's page, and waits for what it shows. */
export async function openTab(page: Page, name: string): Promise<void> {
  const tab = resourceTabs(page).filter({ hasText: name })
  await tab.click()
  await expect(tab).toHaveAttribute('aria-current', 'page')
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
}

export function runStatus(page: Page): Locator {
  return page.getByRole('status', { name: 'Run status' })
}

export async function applyAndVerify(page: Page, confirm?: string): Promise<void> {
  await apply(page, confirm)
  await expect(page.getByText('Applied and verified')).toBeVisible()
}

/** Runs axe on the page as it is, in light and in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
  for (const colorScheme of ['dark', 'light'] as const) {
    // Reduced motion, so that no colour is measured in the middle of a transition.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    // There are no frames, so legacy mode loses nothing. It and the one result type halve the time.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect.soft(found, `${page.url()} in ${colorScheme}, ${page.viewportSize()?.width} px wide`).toEqual([])
  }
}

/** The page as a whole must not scroll sideways. A table or a block of code may. */
export async function expectNoOverflow(page: Page): Promise<void> {
  const { scrollWidth, clientWidth } = await page.evaluate(() => {
    const root = document.documentElement
    return { scrollWidth: root.scrollWidth, clientWidth: root.clientWidth }
  })
  expect.soft(scrollWidth, `The width of ${page.url()}`).toBe(clientWidth)
}
