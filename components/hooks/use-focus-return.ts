import { useRef } from 'react'

interface FocusHandlers {
  onOpenAutoFocus(): void
  onCloseAutoFocus(event: Event): void
}

/**
 * For a dialog's content: on closing, focus goes back to where it was, or to the page if that place is gone.
 * Radix knows only a trigger, which a dialog may lack, or lose with the row that it removes.
 */
export function useFocusReturn(): FocusHandlers {
  const opened = useRef<{ from: Element | null; pathname: string }>(undefined)
  return {
    onOpenAutoFocus() {
      opened.current = { from: document.activeElement, pathname: location.pathname }
    },
    onCloseAutoFocus(event) {
      const { from, pathname } = opened.current ?? {}
      const isOnSamePage = pathname === location.pathname
      // Nothing had the focus: Radix gives it to the trigger.
      if (!opened.current || (isOnSamePage && from === document.body)) return
      event.preventDefault()
      const place = isOnSamePage && from?.isConnected ? from : document.querySelector('main')
      if (place instanceof HTMLElement) place.focus({ preventScroll: true })
    },
  }
}
