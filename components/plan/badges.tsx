import { Equal, Minus, Pencil, Play, Plus, Replace, RotateCw, Trash2, Unplug, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangeAction, Disruption } from '@/lib/common/plan'
import { Badge } from '../ui/badge'
import type { Tone } from '../ui/tone'

type Look = [label: string, icon: LucideIcon, tone: Tone]

export const ACTION_LOOKS: Record<ChangeAction, Look> = {
  create: ['Create', Plus, 'ok'],
  update: ['Update', Pencil, 'accent'],
  replace: ['Replace', Replace, 'danger'],
  delete: ['Delete', Minus, 'danger'],
  run: ['Run', Play, 'accent'],
  none: ['No change', Equal, 'neutral'],
}

export const DISRUPTION_LOOKS: Record<Exclude<Disruption, 'none'>, Look> = {
  'control-plane': ['Disrupts the control plane', Unplug, 'warn'],
  'restarts-nodes': ['Restarts nodes or VMs', RotateCw, 'warn'],
  destroys: ['Destroys', Trash2, 'danger'],
}

function LookBadge({ look: [label, Icon, tone] }: { look: Look }): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  )
}

export function ActionBadge({ action }: { action: ChangeAction }): ReactNode {
  return <LookBadge look={ACTION_LOOKS[action]} />
}

export function DisruptionBadge({ disruption, replaces }: { disruption: Disruption; replaces?: boolean }): ReactNode {
  if (replaces) return <LookBadge look={['Forces replacement', Replace, 'danger']} />
  return disruption !== 'none' && <LookBadge look={DISRUPTION_LOOKS[disruption]} />
}
