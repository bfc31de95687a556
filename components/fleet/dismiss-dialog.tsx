'use client'

import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { useDraftDialog } from '../hooks/use-draft-dialog'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { DialogForm, problemsWith } from '../ui/dialog-form'
import { FormField } from '../ui/form-field'
import { Textarea } from '../ui/input'

interface DismissDialogProps {
  id: string
  message: string
  dismiss(reason: string): Promise<Outcome<void>>
}

export function DismissDialog({ id, message, dismiss }: DismissDialogProps): ReactNode {
  const router = useRouter()
  const { readOnlyReason } = useConsole()
  const { run, pending, failure, reset } = useAction()
  const dialog = useDraftDialog(`dismiss ${id}`, { reason: '' })
  const { reason } = dialog.values

  const trigger = (
    <Button size="sm" variant="ghost" disabledReason={readOnlyReason}>
      Dismiss
    </Button>
  )
  return (
    <Dialog
      title="Dismiss this finding"
      description={message}
      trigger={trigger}
      open={dialog.open}
      onOpenChange={(open) => {
        reset()
        dialog.toggle(open)
      }}
    >
      <DialogForm
        action="Dismiss finding"
        pending={pending}
        failure={failure}
        fields={['reason']}
        onSubmit={() =>
          run(
            () => dismiss(reason),
            () => {
              dialog.forget()
              router.refresh()
            },
          )
        }
      >
        <FormField
          label="Reason"
          required
          help="Kept with your name, for whoever wonders later."
          problems={problemsWith(failure, 'reason')}
        >
          <Textarea value={reason} onChange={({ target }) => dialog.edit({ reason: target.value })} />
        </FormField>
      </DialogForm>
    </Dialog>
  )
}
