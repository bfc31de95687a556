'use client'

import type { ReactNode } from 'react'
import { useFormStatus } from 'react-dom'
import { Button } from '@/components/ui/button'

export function SubmitButton({ autoFocus, children }: { autoFocus?: boolean; children: ReactNode }): ReactNode {
  const { pending } = useFormStatus()
  return (
    <Button type="submit" variant="primary" pending={pending} autoFocus={autoFocus}>
      {children}
    </Button>
  )
}
