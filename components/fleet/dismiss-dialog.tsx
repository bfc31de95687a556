'use client'

import { useRouter } from 'next/navigation'
import { useState, type FormEvent, type ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Dialog, DialogActions } from '../ui/dialog'
import { FailureNotice } from '../ui/failure'
import { FormField } from '../ui/form-field'
import { Textarea } from '../ui/input'

export function DismissDialog({
  message,
  dismiss,
}: {
  message: string
  dismiss(reason: string): Promise<Outcome<void>>
}): ReactNode {
  const router = useRouter()
  const { readOnlyReason } = useConsole()
  const { run, pending, failure } = useAction()
  const [reason, setReason] = useState('')

  function submit(event: FormEvent): void {
    event.preventDefault()
    run(
      () => dismiss(reason),
      () => router.refresh(),
    )
  }

  const trigger = (
    <Button size="sm" variant="ghost" disabledReason={readOnlyReason}>
      Dismiss
    </Button>
  )
  return (
    <Dialog title="Dismiss this finding" description={message} trigger={trigger}>
      <form noValidate onSubmit={submit} className="flex flex-col gap-4">
        <FormField
          label="Reason"
          required
          help="Kept with your name, for whoever wonders later."
          problems={failure?.problems?.map((problem) => problem.message)}
        >
          <Textarea value={reason} onChange={({ target }) => setReason(target.value)} />
        </FormField>
        {failure && !failure.problems && <FailureNotice failure={failure} />}
        <DialogActions>
          <Button type="submit" variant="primary" pending={pending}>
            Dismiss finding
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  )
}
