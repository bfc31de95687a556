'use client'

import { useRouter } from 'next/navigation'
import { useEffect, useTransition, type ReactNode } from 'react'
import { Button } from './button'

/** Renders the page again on the server. */
export function RefreshButton({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter()
  const [pending, startTransition] = useTransition()
  return (
    <Button pending={pending} onClick={() => startTransition(() => router.refresh())}>
      {children}
    </Button>
  )
}

/** Keeps a visible page fresh. Render it only while something on the page is in transition. */
export function AutoRefresh({ everyMs = 3000 }: { everyMs?: number }): ReactNode {
  const router = useRouter()
  const [pending, startTransition] = useTransition()
  useEffect(() => {
    if (pending) return
    const timer = setInterval(() => document.hidden || startTransition(() => router.refresh()), everyMs)
    return () => clearInterval(timer)
  }, [router, everyMs, pending])
  return null
}
