'use client'

import { useState, type ReactNode } from 'react'
import { counted } from '@/lib/common/words'
import { PlanDialog } from '../../plan/plan-dialog'
import { FormField } from '../../ui/form-field'
import { Input } from '../../ui/input'

interface ResizeDialogProps {
  id: string
  size: number
  disabledReason?: string
}

export function ResizeDialog({ id, size, disabledReason }: ResizeDialogProps): ReactNode {
  const [typed, setTyped] = useState(String(size))
  return (
    <PlanDialog
      title="Resize the group"
      description={`It has ${counted(size, 'node')} now.`}
      button={{ children: 'Resize', disabledReason }}
      request={{ resources: [{ id, spec: { size: typed } }] }}
      incompleteReason={typed.trim() === String(size) ? 'Type another number first.' : undefined}
      paths={['spec.size']}
    >
      {(problemsAt) => (
        <FormField
          label="Number of nodes"
          help="Shrinking removes only empty nodes."
          problems={problemsAt('spec.size')}
        >
          <Input inputMode="numeric" value={typed} onChange={({ target }) => setTyped(target.value)} />
        </FormField>
      )}
    </PlanDialog>
  )
}
