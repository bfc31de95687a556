'use client'

import { useRouter } from 'next/navigation'
import { useState, type ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { DialogForm, problemsWith } from '../ui/dialog-form'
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

  const trigger = (
    <Button size="sm" variant="ghost" disabledReason={readOnlyReason}>
      Dismiss
    </Button>
  )
  return (
    <Dialog title="Dismiss this finding" description={message} trigger={trigger}>
      <DialogForm
        action="Dismiss finding"
        pending={pending}
        failure={failure}
        fields={['reason']}
        onSubmit={() =>
          run(
            () => dismiss(reason),
            () => router.refresh(),
          )
        }
      >
        <FormField
          label="Reason"
          required
          help="Kept with your name, for whoever wonders later."
          problems={problemsWith(failure, 'reason')}
        >
          <Textarea value={reason} onChange={({ target }) => setReason(target.value)} />
        </FormField>
      </DialogForm>
    </Dialog>
  )
}
