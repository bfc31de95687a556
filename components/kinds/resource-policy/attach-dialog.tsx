'use client'

import { Link2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDraftDialog } from '@/components/hooks/use-draft-dialog'
import { PlanButton } from '@/components/plan/plan-button'
import { useConsole } from '@/components/shell/console-context'
import { Button } from '@/components/ui/button'
import { Dialog, DialogActions } from '@/components/ui/dialog'
import type { Outcome } from '@/lib/common/outcome'
import type { Ref } from '@/lib/resources/model/ref'
import { HOLDER_NOUNS, type PolicyType } from '@/lib/resources/resource-policy/types'
import { HolderChecklist } from './holder-checklist'

interface AttachDialogProps {
  policy: Ref
  attaches: NonNullable<PolicyType['attaches']>
  attached: string[]
  /** A server action that answers with the id of a plan. */
  planAttaching(paths: string[]): Promise<Outcome<string>>
}

export function AttachDialog({ policy, attaches, attached, planAttaching }: AttachDialogProps): ReactNode {
  const { readOnlyReason } = useConsole()
  const dialog = useDraftDialog<{ chosen: string[] }>(`attach ${policy.id}`, { chosen: [] })
  const { chosen } = dialog.values
  const noun = HOLDER_NOUNS[attaches.to]
  const moving = attaches.perHolder === 1 ? ` A ${noun} that has another policy of this type is moved.` : ''
  return (
    <Dialog
      wide
      open={dialog.open}
      onOpenChange={dialog.toggle}
      title={`Attach ${policy.name} to ${noun}s`}
      description={`It can be attached to ${noun}s in ${policy.location}.${moving}`}
      trigger={
        <Button size="sm" disabledReason={readOnlyReason}>
          <Link2 className="size-3.5" />
          Attach {noun}s
        </Button>
      }
    >
      <div className="flex flex-col gap-2">
        <HolderChecklist
          place={policy}
          type={attaches.to}
          chosen={chosen}
          onChange={(paths) => dialog.edit({ chosen: paths })}
          except={attached}
        />
        <DialogActions>
          <PlanButton
            variant="primary"
            makePlan={() => planAttaching(chosen)}
            onPlanned={dialog.forget}
            disabledReason={chosen.length === 0 ? `Choose a ${noun} first.` : undefined}
          >
            Preview
          </PlanButton>
        </DialogActions>
      </div>
    </Dialog>
  )
}
