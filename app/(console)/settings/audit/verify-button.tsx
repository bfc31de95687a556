'use client'

import { useState, type ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useConsole } from '@/components/shell/console-context'
import { Button } from '@/components/ui/button'
import { CodeBlock } from '@/components/ui/code-block'
import { Dialog, DialogActions } from '@/components/ui/dialog'
import { FailureNotice } from '@/components/ui/failure'
import { Notice } from '@/components/ui/notice'
import type { AuditCheck } from '@/lib/common/governance'
import { counted } from '@/lib/common/words'
import { verifyAuditAction } from './actions'

function CheckResult({ check }: { check: AuditCheck }): ReactNode {
  if (!check.intact) {
    return (
      <Notice tone="danger" title="The chain is broken">
        {check.message}
      </Notice>
    )
  }
  return (
    <>
      <Notice tone="ok" title={`Intact: ${counted(check.entries, 'entry', 'entries')}`}>
        Keep this command somewhere else. Run later, it also shows if the record up to now was cut or rewritten.
      </Notice>
      {check.head && <CodeBlock label="Command" code={`plumbline audit verify --hash ${check.head}`} />}
    </>
  )
}

export function VerifyButton(): ReactNode {
  const { actor } = useConsole()
  const { run, pending, failure, reset } = useAction()
  const [check, setCheck] = useState<AuditCheck>()

  function close(): void {
    reset()
    setCheck(undefined)
  }

  return (
    <>
      <Button
        pending={pending}
        disabledReason={actor.role === 'admin' ? undefined : 'Only an admin sees the whole chain.'}
        onClick={() => run(verifyAuditAction, setCheck)}
      >
        Verify the chain
      </Button>
      <Dialog title="The audit's hash chain" open={Boolean(check ?? failure)} onOpenChange={close}>
        <div className="flex flex-col gap-3">
          {failure && <FailureNotice failure={failure} />}
          {check && <CheckResult check={check} />}
          <DialogActions dismiss="Done" />
        </div>
      </Dialog>
    </>
  )
}
