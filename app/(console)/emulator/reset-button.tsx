'use client'

import { useState, type ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useConsole } from '@/components/shell/console-context'
import { DialogButton } from '@/components/ui/dialog-button'
import { DialogForm } from '@/components/ui/dialog-form'
import { FormField } from '@/components/ui/form-field'
import { Checkbox, Input } from '@/components/ui/input'
import { resetEmulatorAction } from './actions'

function ResetForm({ onDone }: { onDone(): void }): ReactNode {
  const { run, pending, failure } = useAction()
  const [demo, setDemo] = useState(true)
  const [typed, setTyped] = useState('')
  return (
    <DialogForm
      action="Reset the emulator"
      variant="danger"
      pending={pending}
      failure={failure}
      disabledReason={typed.trim() === 'reset' ? undefined : 'Type reset first.'}
      onSubmit={() => run(() => resetEmulatorAction(demo), onDone)}
    >
      <FormField label="Type reset to confirm">
        <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
      </FormField>
      <Checkbox checked={demo} onChange={({ target }) => setDemo(target.checked)}>
        Start again with the demo fleet
      </Checkbox>
    </DialogForm>
  )
}

export function ResetButton(): ReactNode {
  const { actor } = useConsole()
  return (
    <DialogButton
      label="Reset…"
      title="Reset the emulator?"
      description="Every project in it is dropped, with all that anyone made there. Plumbline keeps its history, so what you applied shows as drift."
      disabledReason={actor.role === 'admin' ? undefined : 'Only an admin can reset the emulator.'}
    >
      {(close) => <ResetForm onDone={close} />}
    </DialogButton>
  )
}
