import type { ReactNode } from 'react'
import { ChangeDetails } from './change-details'
import { ChangeList, type ChangeListProps } from './change-list'
import { Harm } from './harm'
import { Obstacles } from './obstacles'
import { Price } from './price'
import { Warnings } from './warnings'
import type { WordedPlan } from './worded-plan'
import { Workloads } from './workloads'

/** What follows a plan's summary, top down: price, harm, workloads, warnings, then each change's fields, forecast and calls. */
export function PlanDetails({ plan, ...list }: { plan: WordedPlan } & Omit<ChangeListProps, 'changes'>): ReactNode {
  const { changes, workloads } = plan
  const warnings = plan.warnings.filter(({ effect = 'warn' }) => effect === 'warn')
  const pending = changes.filter((change) => change.action !== 'none')
  const only = changes.length === 1 && !list.arrange && changes[0]
  const cost = only ? only.cost : plan.cost
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {cost && pending.length > 0 && <Price cost={cost} label={only ? 'Price' : 'Total price'} />}
      {pending.length > 0 ? (
        <Harm changes={pending} />
      ) : (
        <p className="text-muted">The cloud is already as asked, so nothing would be sent.</p>
      )}
      {workloads && <Workloads report={workloads} />}
      <Obstacles plan={plan} />
      <Warnings warnings={warnings} ofOne={changes.length === 1} />
      {only ? <ChangeDetails change={only} /> : changes.length > 0 && <ChangeList changes={changes} {...list} />}
    </div>
  )
}
