import { useEffect, type RefObject } from 'react'

function takeFocus(element: HTMLElement): void {
  if (!element.hasAttribute('tabindex')) {
    element.tabIndex = -1
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true })
  }
  element.focus({ preventScroll: true })
}

/** When the focused control leaves the region, as a button does once it has done its job, what was around it takes the focus. */
export function useFocusRescue(region: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = region.current
    let outwards: HTMLElement[] = []
    const remember = (event: Event): void => {
      outwards = event.composedPath().filter((target) => target instanceof HTMLElement)
    }
    const observer = new MutationObserver(() => {
      if (outwards[0]?.isConnected !== false || document.activeElement !== document.body) return
      const nearest = outwards.find((element) => element.isConnected)
      if (nearest) takeFocus(nearest)
    })
    root?.addEventListener('focusin', remember)
    // The whole document, since a dialog may hold the focus for a while after its button has gone.
    observer.observe(document.body, { childList: true, subtree: true })
    return () => {
      root?.removeEventListener('focusin', remember)
      observer.disconnect()
    }
  }, [region])
}
