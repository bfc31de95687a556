'use client'

import { useState, type ReactNode } from 'react'
import { InstantControl } from '../form/controls/instant'
import { textOf } from '../form/controls/text-of'
import { Button } from '../ui/button'
import { Dialog, DialogActions } from '../ui/dialog'
import { FormField } from '../ui/form-field'

interface ScheduleButtonProps {
  disabledReason?: string
  onSchedule(startAt: string): void
}

export function ScheduleButton({ disabledReason, onSchedule }: ScheduleButtonProps): ReactNode {
  const [open, setOpen] = useState(false)
  const [startAt, setStartAt] = useState('')

  function schedule(): void {
    setOpen(false)
    onSchedule(startAt)
  }

  return (
    <>
      <Button disabledReason={disabledReason} onClick={() => setOpen(true)}>
        Schedule…
      </Button>
      <Dialog
        title="Schedule this plan"
        description="When its time comes, it is checked again against the cloud, the rules and the freezes. Until then it can be cancelled."
        open={open}
        onOpenChange={setOpen}
      >
        <div className="flex flex-col gap-3">
          <FormField label="Start at" required>
            <InstantControl value={startAt} onChange={(value) => setStartAt(textOf(value))} />
          </FormField>
          <DialogActions>
            <Button
              variant="primary"
              disabledReason={Date.parse(startAt) ? undefined : 'Choose a date and a time.'}
              onClick={schedule}
            >
              Schedule
            </Button>
          </DialogActions>
        </div>
      </Dialog>
    </>
  )
}
