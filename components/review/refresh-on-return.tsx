'use client'

import { useRouter } from 'next/navigation'
import { useEffect, type ReactNode } from 'react'

/** Renders the page again when its tab is come back to. A timer would check the whole plan against Google at each tick. */
export function RefreshOnReturn(): ReactNode {
  const router = useRouter()
  useEffect(() => {
    const refresh = (): void => void (document.hidden || router.refresh())
    document.addEventListener('visibilitychange', refresh)
    return () => document.removeEventListener('visibilitychange', refresh)
  }, [router])
  return null
}
