import { Lock, Replace, RotateCw, Unplug, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/common/json'
import { valueAt } from '@/lib/common/paths'
import type { Disruption, FieldChange } from '@/lib/common/plan'
import type { Field } from '@/lib/resources/model/field'
import { DisruptionBadge } from '../plan/badges'

const HINTS: Record<Exclude<Disruption, 'none'>, [string, LucideIcon]> = {
  'control-plane': ['A change disrupts the control plane', Unplug],
  'restarts-nodes': ['A change restarts nodes', RotateCw],
  destroys: ['A change forces replacement', Replace],
}

/** Why a field of an existing resource can't be edited, when that holds whatever its value. */
export function lockedReason({ change }: Field): string | undefined {
  if (typeof change === 'function') return undefined
  if (change.by === 'creation') return change.note ?? 'It only applies at creation.'
  return change.by === 'never' ? change.reason : undefined
}

function Hint({ icon: Icon, children }: { icon: LucideIcon; children: string }): ReactNode {
  return (
    <span className="inline-flex gap-1 text-xs text-muted">
      <Icon className="mt-0.5 size-3" />
      {children}
    </span>
  )
}

/** What changing a field would cost; once it has been changed, what the preview says that it does cost. */
export function ChangeHint({
  field,
  live,
  previewed,
}: {
  field: Field
  live: JsonObject
  previewed?: FieldChange
}): ReactNode {
  if (previewed) return <DisruptionBadge disruption={previewed.disruption} replaces={previewed.replaces} />
  const locked = lockedReason(field)
  if (locked) return <Hint icon={Lock}>{locked}</Hint>
  const before = valueAt(live, field.path) ?? null
  const rule =
    typeof field.change === 'function' ? field.change({ live, target: live, before, after: before }) : field.change
  const disruption = rule.by === 'replace' ? 'destroys' : rule.by === 'call' ? rule.disruption : undefined
  if (!disruption || disruption === 'none') return null
  const [text, icon] = HINTS[disruption]
  return <Hint icon={icon}>{text}</Hint>
}
