'use client'

import type { ReactNode } from 'react'
import type { Failure } from '@/lib/common/outcome'
import { Dialog, DialogActions } from './dialog'
import { FailureNotice } from './failure'

/** For a button whose failure has no place of its own on the page. It is open while there is one. */
export function FailureDialog({
  title,
  failure,
  onClose,
}: {
  title: string
  failure: Failure | undefined
  onClose(): void
}): ReactNode {
  return (
    <Dialog title={title} open={failure !== undefined} onOpenChange={onClose}>
      <div className="flex flex-col gap-3">
        {failure && <FailureNotice failure={failure} />}
        <DialogActions dismiss="Back" />
      </div>
    </Dialog>
  )
}
