import { google } from '@/lib/common/google'
import type { Cloud } from '../model/cloud'
import { lastSegment } from '../model/ref'
import { deploymentNameOf, jobCounts, jobStatus, type JobOutcome, type ZoneProgress } from './job-progress'
import type { InstanceDetails, PatchJob } from './types'

export interface JobSummary {
  id: string
  project: string
  /** Its deployment's name, or else its display name. */
  name?: string
  scheduled: boolean
  dryRun: boolean
  /** Google's own word. */
  state: string
  label: string
  outcome: JobOutcome
  error?: string
  percent: number
  vms: ReturnType<typeof jobCounts>
  createdAt: string
  endedAt?: string
}

export interface JobDetails extends JobSummary {
  settings: Pick<PatchJob, 'description' | 'instanceFilter' | 'patchConfig' | 'duration' | 'rollout'>
  zones: ZoneProgress[]
}

export function parseJobId(id: string): { project: string; job: string } | undefined {
  const [, project, job] = /^projects\/([^/]+)\/patchJobs\/([\w-]+)$/.exec(id) ?? []
  return project && job ? { project, job } : undefined
}

/** Google names a job with the project's number; the console's ids have the project's id. */
export function jobId(project: string, name: string): string {
  return `projects/${project}/patchJobs/${lastSegment(name)}`
}

export function summarizeJob(project: string, job: PatchJob): JobSummary {
  const status = jobStatus(job)
  return {
    id: jobId(project, job.name ?? ''),
    project,
    name: deploymentNameOf(job),
    scheduled: Boolean(job.patchDeployment),
    dryRun: Boolean(job.dryRun),
    state: job.state ?? 'STATE_UNSPECIFIED',
    ...status,
    error: job.errorMessage ?? undefined,
    percent: job.percentComplete ?? 0,
    vms: jobCounts(job),
    createdAt: job.createTime ?? '',
    endedAt: status.outcome === 'running' ? undefined : (job.updateTime ?? undefined),
  }
}

export async function readInstanceDetails(cloud: Cloud, id: string): Promise<InstanceDetails[]> {
  const pages = await cloud.pages(google.osconfig.projects.patchJobs.instanceDetails.list({ parent: id }))
  return pages.flatMap((page) => page.patchJobInstanceDetails ?? [])
}
