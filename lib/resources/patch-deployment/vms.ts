import { type compute_v1 } from '@/lib/common/google'
import { listVms } from '../compute/lists'
import type { Cloud } from '../model/cloud'
import type { Lookup } from '../model/field'
import { zoneOf } from './targets'

export interface ProjectVms {
  vms: compute_v1.Schema$Instance[]
  /** Zones that didn't answer, whose VMs are missing here. */
  unreachable: string[]
}

export async function vmsOf(cloud: Cloud, project: string): Promise<ProjectVms> {
  const { items, unreachable } = await listVms(cloud, project)
  return { vms: items.map(({ item }) => item), unreachable }
}

export const suggestVms: Lookup = async (cloud, { project }) =>
  (await vmsOf(cloud, project)).vms.map((vm) => ({
    value: `zones/${zoneOf(vm)}/instances/${vm.name}`,
    label: vm.name ?? undefined,
    hint: zoneOf(vm),
  }))
