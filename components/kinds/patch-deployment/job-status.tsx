import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { StatusIcon } from '@/components/ui/status'
import type { JobSummary } from '@/lib/resources/patch-deployment/jobs'

export function JobStatus({ job: { state, outcome, label, dryRun } }: { job: JobSummary }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 align-top text-sm font-normal sm:whitespace-nowrap">
      <StatusIcon state={state === 'COMPLETED_WITH_INACTIVE_VMS' ? 'degraded' : outcome} />
      {label}
      {dryRun && <Badge>Dry run</Badge>}
    </span>
  )
}

/** "5 of 7 patched, 1 failed" */
export function vmTally({ vms: { total, patched, failed }, dryRun, outcome }: JobSummary): string {
  if (total === 0) return outcome === 'running' ? 'Finding VMs' : 'No VMs'
  return `${patched} of ${total} ${dryRun ? 'reached' : 'patched'}${failed > 0 ? `, ${failed} failed` : ''}`
}
