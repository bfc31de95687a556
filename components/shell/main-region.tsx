'use client'

import { usePathname } from 'next/navigation'
import { useEffect, useRef, type ReactNode } from 'react'
import { useFocusRescue } from '../hooks/use-focus-rescue'

/** Takes the focus on arrival at another page, so that the keyboard goes on from there and not from the sidebar. */
export function MainRegion({ children }: { children: ReactNode }): ReactNode {
  const pathname = usePathname()
  const main = useRef<HTMLElement>(null)
  const shown = useRef(pathname)
  useFocusRescue(main)
  useEffect(() => {
    if (shown.current === pathname) return
    shown.current = pathname
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true })
  }, [pathname])
  return (
    <main ref={main} id="content" tabIndex={-1} className="outline-none">
      {children}
    </main>
  )
}
