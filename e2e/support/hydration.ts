import type { Page, Selectors } from '@playwright/test'

/** Runs in the page. React gives each element a key like `__reactProps$…` as it takes it over. */
function engine(): { queryAll(root: ParentNode): Element[] } {
  const isHydrated = (element: Element): boolean => Object.keys(element).some((key) => key.startsWith('__reactProps'))
  return {
    queryAll: (root) =>
      '__next_f' in window
        ? [...root.querySelectorAll('button, input, select, textarea')].filter((control) => !isHydrated(control))
        : [],
  }
}

export function registerUnhydrated(selectors: Selectors): Promise<void> {
  return selectors.register('unhydrated', engine)
}

/** A page is drawn before it can react, and loses a press until then. This holds back locators' actions, unless forced. */
export async function awaitHydration(page: Page): Promise<void> {
  await page.addLocatorHandler(page.locator('unhydrated=controls').visible().first(), () => Promise.resolve())
}
