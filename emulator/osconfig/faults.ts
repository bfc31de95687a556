import { z } from 'zod'
import type { Project } from '../core/project'
import { stateOf } from './state'

/** How patching is to go wrong on a VM. */
export const patchFaultRequest = z.strictObject({
  /** The VM's name. */
  instance: z.string().min(1),
  /** `HANG` holds the VM in its stage until the job times out or is cancelled. */
  outcome: z.enum(['FAILED', 'TIMED_OUT', 'NO_AGENT_DETECTED', 'HANG']).default('FAILED'),
  stage: z
    .enum(['RUNNING_PRE_PATCH_STEP', 'DOWNLOADING_PATCHES', 'APPLYING_PATCHES', 'REBOOTING', 'RUNNING_POST_PATCH_STEP'])
    .optional(),
  reason: z.string().min(1).optional(),
  /** How many jobs it strikes. Unset: all. */
  count: z.int().min(1).optional(),
})

export type ArrangedFault = z.output<typeof patchFaultRequest>
export type Fault = Pick<ArrangedFault, 'outcome' | 'stage' | 'reason'>

export function patchFaultsOf(project: Project): ArrangedFault[] {
  return stateOf(project).faults
}

/** The fault arranged for this VM, if any, which uses up one of its count. A dry run meets only missing agents. */
export function takeFault(project: Project, instance: string, dryRun: boolean): Fault | undefined {
  const faults = patchFaultsOf(project)
  const fault = faults.find((one) => one.instance === instance && (!dryRun || one.outcome === 'NO_AGENT_DETECTED'))
  if (!fault) return undefined
  if (fault.count !== undefined && --fault.count === 0) faults.splice(faults.indexOf(fault), 1)
  return { outcome: fault.outcome, stage: fault.stage, reason: fault.reason }
}
