import { Pause, Play, StepForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { PlanButton } from '@/components/plan/plan-button'
import { RelativeTime } from '@/components/ui/time'
import type { JsonObject } from '@/lib/common/json'
import { describeRollout, describeSchedule } from '@/lib/resources/patch-deployment/describe'
import { nextRuns } from '@/lib/resources/patch-deployment/schedule'
import type { PatchDeployment } from '@/lib/resources/patch-deployment/types'
import type { KindPages, ResourceProps } from '../extension'
import { DeploymentPanels } from './panels'

function NextRun({ spec }: { spec: JsonObject }): ReactNode {
  const [next] = spec.paused ? [] : nextRuns(spec, new Date(), 1)
  return next ? <RelativeTime at={next.toISOString()} /> : <span className="text-muted">None</span>
}

function HeaderActions({ resource: { ref, spec } }: ResourceProps): ReactNode {
  const { id, kind } = ref
  const run = { type: 'run-patches', id }
  return (
    <>
      <PlanButton variant="primary" request={{ actions: [run] }}>
        <Play />
        Run now
      </PlanButton>
      <PlanButton request={{ actions: [{ ...run, dryRun: true }] }}>Dry run</PlanButton>
      <PlanButton request={{ resources: [{ kind, id, spec: { paused: !spec.paused } }] }}>
        {spec.paused ? <StepForward /> : <Pause />}
        {spec.paused ? 'Resume' : 'Pause'}
      </PlanButton>
    </>
  )
}

export const patchDeploymentPages: KindPages = {
  columns: [
    { label: 'Schedule', cell: ({ spec }) => describeSchedule(spec) },
    { label: 'Next run', cell: ({ spec }) => <NextRun spec={spec} /> },
    { label: 'Rollout', cell: ({ spec }) => describeRollout((spec as PatchDeployment).rollout) },
  ],
  HeaderActions,
  Panels: DeploymentPanels,
}
