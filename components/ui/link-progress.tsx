'use client'

import { useLinkStatus } from 'next/link'
import type { ReactNode } from 'react'

/** Put it in a link: a line along the top of the window until the next page, or its skeleton, is shown. */
export function LinkProgress(): ReactNode {
  const { pending } = useLinkStatus()
  return (
    pending && <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-creep bg-accent" />
  )
}
