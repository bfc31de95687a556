import type { osconfig_v1 } from '@/lib/common/google'

export type PatchDeployment = osconfig_v1.Schema$PatchDeployment
export type RecurringSchedule = osconfig_v1.Schema$RecurringSchedule
export type MonthlySchedule = osconfig_v1.Schema$MonthlySchedule
export type InstanceFilter = osconfig_v1.Schema$PatchInstanceFilter
export type PatchConfig = osconfig_v1.Schema$PatchConfig
export type PatchRollout = osconfig_v1.Schema$PatchRollout
export type PatchJob = osconfig_v1.Schema$PatchJob
export type InstanceDetails = osconfig_v1.Schema$PatchJobInstanceDetails

/** The part of a deployment, or of its spec, that says when it runs. */
export type Scheduled = Pick<PatchDeployment, 'oneTimeSchedule' | 'recurringSchedule'>

/** The part of a deployment, or of a job, that says which VMs are patched and how. */
export type Targeted = Pick<PatchDeployment, 'instanceFilter' | 'patchConfig' | 'rollout'>
