import { Suspense, type ReactNode } from 'react'
import { ScheduleDrawing } from '@/components/kinds/resource-policy/forecast'
import { Panel } from '@/components/ui/panel'
import { SkeletonRows } from '@/components/ui/skeleton'
import type { JsonObject } from '@/lib/common/json'
import { counted } from '@/lib/common/words'
import { describePolicy } from '@/lib/resources/resource-policy/describe'
import { policyForecast } from '@/lib/resources/resource-policy/forecast'
import { HOLDER_NOUNS, typeOf } from '@/lib/resources/resource-policy/types'
import type { KindPages, ResourceProps } from '../extension'
import { AttachmentsPanel } from './attachments-panel'

function attachedInWords(spec: JsonObject): ReactNode {
  const attaches = typeOf(spec)?.attaches
  if (!attaches) return null
  const count = Array.isArray(spec.attachments) ? spec.attachments.length : undefined
  if (!count) return <span className="text-muted">{count === 0 ? 'Nothing' : 'Unknown'}</span>
  return <span className="whitespace-nowrap">{counted(count, HOLDER_NOUNS[attaches.to])}</span>
}

function Panels({ resource: { ref, spec, raw } }: ResourceProps): ReactNode {
  const type = typeOf(spec)
  if (!type) return null
  const forecast = policyForecast(raw, new Date())
  return (
    <>
      <Panel title={type.label}>
        {forecast ? <ScheduleDrawing forecast={forecast} /> : <p className="font-medium">{describePolicy(spec)}</p>}
        {!type.attaches && (
          <p className="text-muted">A managed instance group uses it by naming it in its own settings.</p>
        )}
      </Panel>
      <Suspense fallback={<SkeletonRows rows={2} />}>
        {type.attaches && <AttachmentsPanel policy={ref} attaches={type.attaches} />}
      </Suspense>
    </>
  )
}

export const resourcePolicyPages: KindPages = {
  columns: [
    { label: 'Type', cell: ({ spec }) => <span className="whitespace-nowrap">{typeOf(spec)?.label}</span> },
    { label: 'What it does', cell: ({ spec }) => describePolicy(spec) },
    { label: 'Attached to', cell: ({ spec }) => attachedInWords(spec) },
  ],
  Panels,
}
