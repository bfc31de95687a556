'use client'

import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { Button, type ButtonProps } from '../ui/button'
import { FailureDialog } from '../ui/failure-dialog'

/** Runs a server action that sends nothing to Google, and shows the page anew. */
export function ActionButton({
  action,
  ...button
}: Omit<ButtonProps, 'action'> & { action(): Promise<Outcome<void>> }): ReactNode {
  const router = useRouter()
  const { run, pending, failure, reset } = useAction()
  return (
    <>
      <Button {...button} pending={pending} onClick={() => run(action, () => router.refresh())} />
      <FailureDialog title="That could not be done" failure={failure} onClose={reset} />
    </>
  )
}
