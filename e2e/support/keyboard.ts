import { expect, type Locator } from '@playwright/test'

/** Presses Tab until `target` has the focus, which must then be drawn. */
export async function tabTo(target: Locator, mostPresses: number = 80): Promise<void> {
  await expect(target).toBeVisible()
  const hasFocus = (): Promise<boolean> => target.evaluate((element) => element === document.activeElement)
  for (let presses = 0; presses < mostPresses && !(await hasFocus()); presses++)
    await target.page().keyboard.press('Tab')
  await expect(target).toBeFocused()
  await expect(target).not.toHaveCSS('outline-style', 'none')
}
