import { useState, type FormEvent, type ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useConsole } from '@/components/shell/console-context'
import { Button } from '@/components/ui/button'
import { FailureNotice } from '@/components/ui/failure'
import type { Outcome } from '@/lib/common/outcome'

interface ControlFormProps<Value> {
  /** The label of its button. */
  action: string
  /** What must be filled in before it can be sent. */
  missing?: string | false
  send(): Promise<Outcome<Value>>
  /** What to say once it is done. */
  onDone?(value: Value): ReactNode | void
  children: ReactNode
}

/** The fields of one of the emulator's controls, its button, and what came of it. */
export function ControlForm<Value>({ action, missing, send, onDone, children }: ControlFormProps<Value>): ReactNode {
  const { readOnlyReason } = useConsole()
  const { run, pending, failure } = useAction()
  const [done, setDone] = useState<ReactNode>()

  function submit(event: FormEvent): void {
    event.preventDefault()
    setDone(undefined)
    run(send, (value) => setDone(onDone?.(value) ?? undefined))
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <div className="grid gap-4 sm:grid-cols-2">{children}</div>
      {failure && <FailureNotice failure={failure} />}
      <Button
        type="submit"
        className="self-start"
        pending={pending}
        disabledReason={readOnlyReason ?? (missing || undefined)}
      >
        {action}
      </Button>
      {done}
    </form>
  )
}
