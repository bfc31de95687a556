import { lastSegment } from '../model/ref'
import { inRolloutOrder, zoneBudget } from './rollout'
import { parseInstanceUri } from './targets'
import type { InstanceDetails, PatchJob } from './types'

export type JobOutcome = 'running' | 'succeeded' | 'failed' | 'cancelled'

/** `interrupted` and `unreached` are what `working` and `waiting` become once the job has ended. */
export type VmPhase = 'waiting' | 'working' | 'patched' | 'failed' | 'skipped' | 'interrupted' | 'unreached'

const JOB_STATES = new Map<string, [label: string, outcome: JobOutcome]>([
  ['STARTED', ['Starting', 'running']],
  ['INSTANCE_LOOKUP', ['Finding VMs', 'running']],
  ['PATCHING', ['Patching', 'running']],
  ['SUCCEEDED', ['Succeeded', 'succeeded']],
  ['COMPLETED_WITH_INACTIVE_VMS', ['Succeeded, but some VMs were stopped', 'succeeded']],
  ['COMPLETED_WITH_ERRORS', ['Completed with errors', 'failed']],
  ['TIMED_OUT', ['Timed out', 'failed']],
  ['CANCELED', ['Cancelled', 'cancelled']],
])

const VM_STATES = new Map<string, [label: string, phase: VmPhase]>([
  ['PENDING', ['Waiting', 'waiting']],
  ['NOTIFIED', ['Notified', 'working']],
  ['ACKED', ['Acknowledged', 'working']],
  ['STARTED', ['Started', 'working']],
  ['RUNNING_PRE_PATCH_STEP', ['Running the pre-patch script', 'working']],
  ['DOWNLOADING_PATCHES', ['Downloading patches', 'working']],
  ['APPLYING_PATCHES', ['Applying patches', 'working']],
  ['REBOOTING', ['Rebooting', 'working']],
  ['RUNNING_POST_PATCH_STEP', ['Running the post-patch script', 'working']],
  ['SUCCEEDED', ['Succeeded', 'patched']],
  ['SUCCEEDED_REBOOT_REQUIRED', ['Succeeded, needs a reboot', 'patched']],
  ['FAILED', ['Failed', 'failed']],
  ['TIMED_OUT', ['Timed out', 'failed']],
  ['NO_AGENT_DETECTED', ['No agent', 'failed']],
  ['INACTIVE', ['Not running', 'skipped']],
  ['SKIPPED', ['Skipped', 'skipped']],
])

/** Google gives no reason with these states. */
const IMPLIED_REASONS = new Map([
  [
    'NO_AGENT_DETECTED',
    'The OS Config agent did not answer. Check that it is installed, running and can reach Google.',
  ],
  ['SKIPPED', 'It runs Container-Optimized OS, or is in a managed instance group.'],
])

export interface VmProgress {
  name: string
  zone: string
  label: string
  phase: VmPhase
  reason?: string
  attempts: number
}

export interface ZoneProgress {
  zone: string
  budget: number
  /** Failures have taken every place in the budget, so no further VM of this zone is started. */
  budgetSpent: boolean
  vms: VmProgress[]
}

/** A state that Google adds later counts as running, so that it is never taken for a success. */
export function jobStatus({ state }: PatchJob): { label: string; outcome: JobOutcome } {
  const [label, outcome] = JOB_STATES.get(state ?? '') ?? [state ?? 'Unknown', 'running']
  return { label, outcome }
}

/** Only a scheduled job names its deployment. One that the console starts carries the name as its display name. */
export function deploymentNameOf(job: PatchJob): string | undefined {
  return job.patchDeployment ? lastSegment(job.patchDeployment) : (job.displayName ?? undefined)
}

/** VMs by phase, from the counters that come with a job. Google gives no total. */
export function jobCounts({
  instanceDetailsSummary: summary = {},
}: PatchJob): Record<'total' | 'patched' | 'failed', number> {
  const sum = (...counts: unknown[]): number => counts.reduce<number>((total, count) => total + Number(count ?? 0), 0)
  return {
    total: sum(...Object.values<unknown>({ ...summary })),
    patched: sum(summary.succeededInstanceCount, summary.succeededRebootRequiredInstanceCount),
    failed: sum(summary.failedInstanceCount, summary.timedOutInstanceCount, summary.noAgentDetectedInstanceCount),
  }
}

export function vmProgress(job: PatchJob, details: InstanceDetails): VmProgress {
  const state = details.state ?? 'PENDING'
  const { name = details.name ?? '', zone = '' } = parseInstanceUri(details.name ?? '') ?? {}
  const [label, phase] = VM_STATES.get(state) ?? [state, 'working']
  const reason = details.failureReason ?? IMPLIED_REASONS.get(state)
  const vm = { name, zone, label, phase, reason, attempts: Number(details.attemptCount ?? 0) }
  if (jobStatus(job).outcome === 'running') return vm
  if (phase === 'waiting') return { ...vm, label: 'Never started', phase: 'unreached' }
  return phase === 'working' ? { ...vm, label: `Interrupted (${label.toLowerCase()})`, phase: 'interrupted' } : vm
}

/** A job's VMs by zone, in the order of the rollout. */
export function zoneProgress(job: PatchJob, details: readonly InstanceDetails[]): ZoneProgress[] {
  const all = details.map((detail) => vmProgress(job, detail)).sort((a, b) => a.name.localeCompare(b.name, 'en'))
  return inRolloutOrder(all, (vm) => vm.zone).map(([zone, vms]) => {
    const budget = zoneBudget(job.rollout, vms.length)
    // A VM that was never tried, such as one without an agent, uses no budget.
    const failures = vms.filter((vm) => vm.phase === 'failed' && vm.attempts > 0).length
    return { zone, budget, budgetSpent: Boolean(job.rollout) && failures > 0 && failures >= budget, vms }
  })
}
