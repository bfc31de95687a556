import { google } from '@/lib/common/google'
import type { Cloud } from '../model/cloud'
import { lastSegment } from '../model/ref'
import type { InstanceDetails } from './types'

export function parseJobId(id: string): { project: string; job: string } | undefined {
  const [, project, job] = /^projects\/([^/]+)\/patchJobs\/([\w-]+)$/.exec(id) ?? []
  return project && job ? { project, job } : undefined
}

/** Google names a job with the project's number; the console's ids have the project's id. */
export function jobId(project: string, name: string): string {
  return `projects/${project}/patchJobs/${lastSegment(name)}`
}

export async function readInstanceDetails(cloud: Cloud, id: string): Promise<InstanceDetails[]> {
  const pages = await cloud.pages(
    google.osconfig.projects.patchJobs.instanceDetails.list({ parent: id, pageSize: 500 }),
  )
  return pages.flatMap((page) => page.patchJobInstanceDetails ?? [])
}
