import { google, type compute_v1 } from '@/lib/common/google'
import type { Cloud } from '../model/cloud'
import { aggregate, type Aggregate } from './listing'

// The lists that several kinds and the inventory read. A view of the cloud sends equal requests once, so they share them.

export function listVms(cloud: Cloud, project: string): Promise<Aggregate<compute_v1.Schema$Instance>> {
  const request = google.compute.instances.aggregatedList({ project, returnPartialSuccess: true })
  return aggregate(cloud, request, (scoped) => scoped.instances)
}

export function listDisks(cloud: Cloud, project: string): Promise<Aggregate<compute_v1.Schema$Disk>> {
  const request = google.compute.disks.aggregatedList({ project, returnPartialSuccess: true })
  return aggregate(cloud, request, (scoped) => scoped.disks)
}

export function listNodeGroups(cloud: Cloud, project: string): Promise<Aggregate<compute_v1.Schema$NodeGroup>> {
  const request = google.compute.nodeGroups.aggregatedList({ project, returnPartialSuccess: true })
  return aggregate(cloud, request, (scoped) => scoped.nodeGroups)
}

export async function listNodeTemplates(
  cloud: Cloud,
  project: string,
  region: string,
): Promise<compute_v1.Schema$NodeTemplate[]> {
  const pages = await cloud.pages(google.compute.nodeTemplates.list({ project, region }))
  return pages.flatMap((page) => page.items ?? [])
}
