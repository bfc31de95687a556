'use client'

import type { ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { DraftKey } from '../hooks/use-draft'
import { useDialogState } from '../hooks/use-draft-dialog'
import { Button, type ButtonLook } from './button'
import { Dialog } from './dialog'
import { DialogForm } from './dialog-form'

interface DialogButtonProps extends ButtonLook {
  label: string
  title: string
  description?: string
  wide?: boolean
  /** Names what its form keeps with `useDraft`. If the page is left while that is unsaved, it opens again on return. */
  draft?: string
  /** Made anew each time that the dialog opens. */
  children(close: () => void): ReactNode
}

export function DialogButton(props: DialogButtonProps): ReactNode {
  const { label, title, description, wide, draft, children, ...look } = props
  const { key, open, toggle } = useDialogState(draft)
  return (
    <Dialog
      title={title}
      description={description}
      wide={wide}
      open={open && !look.disabledReason}
      onOpenChange={(next) => toggle(next && !look.disabledReason)}
      trigger={<Button {...look}>{label}</Button>}
    >
      <DraftKey value={key}>{children(() => toggle(false))}</DraftKey>
    </Dialog>
  )
}

interface RemoveButtonProps extends Pick<DialogButtonProps, 'title' | 'description' | 'disabledReason'> {
  verb?: string
  remove(): Promise<Outcome<unknown>>
}

function RemoveForm({
  verb,
  remove,
  close,
}: {
  verb: string
  remove: RemoveButtonProps['remove']
  close(): void
}): ReactNode {
  const { run, pending, failure } = useAction()
  return (
    <DialogForm
      action={verb}
      variant="danger"
      pending={pending}
      failure={failure}
      onSubmit={() => run(remove, close)}
    />
  )
}

export function RemoveButton({ verb = 'Remove', remove, ...dialog }: RemoveButtonProps): ReactNode {
  return (
    <DialogButton label={verb} size="sm" variant="ghost" {...dialog}>
      {(close) => <RemoveForm verb={verb} remove={remove} close={close} />}
    </DialogButton>
  )
}
