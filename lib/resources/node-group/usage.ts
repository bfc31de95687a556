import type { compute_v1 } from '@/lib/common/google'
import { lastSegment, segmentAfter } from '../model/ref'
import type { SoleTenantNode } from './nodes'

export interface Capacity {
  cpus: number
  memoryGb: number
}

export interface NodeUsage {
  name: string
  status: string
  nodeType: string
  serverId?: string
  total: Capacity
  used: Capacity
  vms: (Capacity & { name: string; project?: string })[]
  /** When announced maintenance may begin. */
  maintenanceAt?: string
}

/** With CPU overcommit, a VM takes only its minimum from the node. */
function takenBy({ guestCpus, minNodeCpus, memoryMb }: compute_v1.Schema$InstanceConsumptionInfo = {}): Capacity {
  return { cpus: minNodeCpus || guestCpus || 0, memoryGb: (memoryMb ?? 0) / 1024 }
}

export function usageOf(node: SoleTenantNode): NodeUsage {
  const consumption = new Map(node.instanceConsumptionData?.map((data) => [data.instance, data.consumptionInfo]))
  return {
    name: node.name ?? '',
    status: node.status ?? 'UNKNOWN',
    nodeType: lastSegment(node.nodeType ?? ''),
    serverId: node.serverId ?? undefined,
    total: takenBy(node.totalResources),
    used: takenBy(node.consumedResources),
    vms: (node.instances ?? []).map((link) => ({
      name: lastSegment(link),
      project: segmentAfter(link, 'projects'),
      ...takenBy(consumption.get(link)),
    })),
    maintenanceAt: node.upcomingMaintenance?.windowStartTime ?? undefined,
  }
}
