'use client'

import { useState, type ReactNode } from 'react'
import type { Outcome } from '@/lib/common/outcome'
import { useAction } from '../hooks/use-action'
import { Button, type ButtonLook } from './button'
import { Dialog } from './dialog'
import { DialogForm } from './dialog-form'

interface DialogButtonProps extends ButtonLook {
  label: string
  title: string
  description?: string
  wide?: boolean
  /** Made anew each time that the dialog opens. */
  children(close: () => void): ReactNode
}

export function DialogButton({ label, title, description, wide, children, ...look }: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Dialog
      title={title}
      description={description}
      wide={wide}
      open={open}
      onOpenChange={(next) => setOpen(next && !look.disabledReason)}
      trigger={<Button {...look}>{label}</Button>}
    >
      {children(() => setOpen(false))}
    </Dialog>
  )
}

interface RemoveButtonProps extends Pick<DialogButtonProps, 'title' | 'description' | 'disabledReason'> {
  verb?: string
  remove(): Promise<Outcome<unknown>>
}

export function RemoveButton({ verb = 'Remove', remove, ...dialog }: RemoveButtonProps): ReactNode {
  const { run, pending, failure } = useAction()
  return (
    <DialogButton label={verb} size="sm" variant="ghost" {...dialog}>
      {(close) => (
        <DialogForm
          action={verb}
          variant="danger"
          pending={pending}
          failure={failure}
          onSubmit={() => run(remove, close)}
        />
      )}
    </DialogButton>
  )
}
