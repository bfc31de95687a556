export interface InstanceFilter {
  all?: boolean
  zones?: string[]
  instances?: string[]
  instanceNamePrefixes?: string[]
  groupLabels?: { labels?: Record<string, string> }[]
}

export interface ExecStepConfig {
  localPath?: string
  gcsObject?: { bucket?: string; object?: string; generationNumber?: string }
  allowedSuccessCodes?: number[]
  interpreter?: string
}

export interface ExecStep {
  linuxExecStepConfig?: ExecStepConfig
  windowsExecStepConfig?: ExecStepConfig
}

export interface PatchConfig {
  rebootConfig?: string
  apt?: Record<string, unknown>
  yum?: Record<string, unknown>
  zypper?: Record<string, unknown>
  windowsUpdate?: Record<string, unknown>
  goo?: Record<string, never>
  preStep?: ExecStep
  postStep?: ExecStep
  migInstancesAllowed?: boolean
  skipUnpatchableVms?: boolean
}

export interface Rollout {
  mode?: string
  disruptionBudget?: { fixed?: number; percent?: number }
}

export interface RecurringSchedule {
  timeZone?: { id?: string; version?: string }
  timeOfDay?: { hours?: number; minutes?: number; seconds?: number; nanos?: number }
  frequency?: string
  weekly?: { dayOfWeek?: string }
  monthly?: { monthDay?: number; weekDayOfMonth?: { weekOrdinal?: number; dayOfWeek?: string; dayOffset?: number } }
  startTime?: string
  endTime?: string
}

/** What a deployment hands to each job that it starts. */
export interface PatchSettings {
  description?: string
  instanceFilter?: InstanceFilter
  patchConfig?: PatchConfig
  duration?: string
  rollout?: Rollout
}

export interface DeploymentSettings extends PatchSettings {
  oneTimeSchedule?: { executeTime?: string }
  recurringSchedule?: RecurringSchedule
}

export interface JobRequest extends PatchSettings {
  displayName?: string
  dryRun?: boolean
}

export interface Deployment {
  project: string
  id: string
  settings: DeploymentSettings
  paused: boolean
  createdAt: number
  updatedAt: number
  lastRunAt?: number
  nextRunAt?: number
}

export const FAULT_STAGES = [
  'RUNNING_PRE_PATCH_STEP',
  'DOWNLOADING_PATCHES',
  'APPLYING_PATCHES',
  'REBOOTING',
  'RUNNING_POST_PATCH_STEP',
] as const

export const FAULT_OUTCOMES = ['FAILED', 'TIMED_OUT', 'NO_AGENT_DETECTED', 'HANG'] as const

/** How patching goes wrong on one VM. `HANG` holds the VM in its stage until the job times out or is cancelled. */
export interface Fault {
  outcome: (typeof FAULT_OUTCOMES)[number]
  stage?: (typeof FAULT_STAGES)[number]
  reason?: string
}

export interface JobVm {
  zone: string
  name: string
  id: string
  windows: boolean
  state: string
  failureReason?: string
  fault?: Fault
  /** The job's tick at which the VM was notified. */
  notifiedAt?: number
}

export interface Job {
  project: string
  id: string
  request: JobRequest
  deploymentId?: string
  state: string
  errorMessage?: string
  createdAt: number
  updatedAt: number
  /** The pace is fixed at the start, so that a restart with another pace doesn't rewrite a job's past. */
  tickMs: number
  tick: number
  vms: JobVm[]
}
