import type { ReactNode } from 'react'
import type { Plan } from '@/lib/common/plan'
import { ProblemList } from '../ui/failure'
import { Notice } from '../ui/notice'

const OBSTACLES = [
  { effect: 'deny', tone: 'danger', title: 'Denied by a rule' },
  { effect: 'freeze', tone: 'danger', title: 'Changes are frozen' },
  { effect: 'approve', tone: 'accent', title: 'Needs approval' },
] as const

/** The rules and freezes that stand between a plan and its run. */
export function Obstacles({ plan }: { plan: Plan }): ReactNode {
  return OBSTACLES.map(({ effect, tone, title }) => {
    const verdicts = plan.warnings.filter((warning) => warning.effect === effect).map(({ message }) => ({ message }))
    return (
      verdicts.length > 0 && (
        <Notice key={effect} tone={tone} title={title} role="note">
          <ProblemList problems={verdicts} />
        </Notice>
      )
    )
  })
}
