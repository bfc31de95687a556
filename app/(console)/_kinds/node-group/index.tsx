import type { ReactNode } from 'react'
import { ResizeDialog } from '@/components/kinds/node-group/resize-dialog'
import type { JsonObject } from '@/lib/common/json'
import { numberAt, textAt } from '@/lib/common/paths'
import { lastSegment } from '@/lib/resources/model/ref'
import { autoscalingMode } from '@/lib/resources/node-group/nodes'
import type { KindPages, ResourceProps } from '../extension'
import { NodesPanel } from './nodes-panel'

function autoscalingInWords(spec: JsonObject): string {
  const mode = autoscalingMode(spec)
  if (mode === 'OFF') return 'Off'
  const range = `${numberAt(spec, 'autoscalingPolicy.minNodes') ?? 0} to ${numberAt(spec, 'autoscalingPolicy.maxNodes')}`
  return mode === 'ON' ? range : `${range}, only out`
}

function HeaderActions({ resource: { ref, spec } }: ResourceProps): ReactNode {
  const autoscaled = "The autoscaler sets this group's size. Edit its limits, or turn it off."
  return (
    <ResizeDialog
      id={ref.id}
      size={numberAt(spec, 'size') ?? 0}
      disabledReason={autoscalingMode(spec) === 'OFF' ? undefined : autoscaled}
    />
  )
}

export const nodeGroupPages: KindPages = {
  columns: [
    { label: 'Nodes', cell: ({ spec }) => numberAt(spec, 'size') ?? 0 },
    { label: 'Autoscaling', cell: ({ spec }) => autoscalingInWords(spec) },
    { label: 'Template', cell: ({ spec }) => lastSegment(textAt(spec, 'nodeTemplate') ?? '') },
  ],
  HeaderActions,
  Panels: NodesPanel,
}
