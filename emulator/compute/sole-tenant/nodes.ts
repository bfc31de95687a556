import { defineSlice, type Project } from '../../core/project'
import type { NodeType } from '../catalog/node-types'
import type { NodeGroup, NodeTemplate } from '../collections'
import { unlessEmpty } from '../fields'

export interface Tenant {
  instance: string
  guestCpus: number
  memoryMb: number
  /** What the VM takes from the node; less than `guestCpus` where CPUs are overcommitted. */
  minNodeCpus: number
}

export interface Node {
  name: string
  serverId: string
  type: NodeType
  /** Copied when the node is made: a later `setNodeTemplate` does not reach it. */
  settings: Pick<NodeTemplate, 'serverBinding' | 'cpuOvercommitType' | 'accelerators' | 'disks' | 'nodeAffinityLabels'>
  tenants: Tenant[]
  upcomingMaintenance?: { latestWindowStartTime: string } & Record<string, unknown>
}

/** By the id of their group. */
export const nodeLists = defineSlice<Record<string, Node[]>>('compute.nodes', () => ({}))

export function nodesOf(project: Project, group: NodeGroup): Node[] {
  return nodeLists(project)[group.id] ?? []
}

/** Empty nodes that a group keeps for migration: one for each started twenty. */
export function holdbackOf(group: NodeGroup, size: number): number {
  return group.maintenancePolicy === 'MIGRATE_WITHIN_NODE_GROUP' ? Math.ceil(size / 20) : 0
}

export function isEmpty(node: Node): boolean {
  return node.tenants.length === 0
}

export function consumedOn({ tenants }: Node): Omit<Tenant, 'instance'> {
  const total = (field: keyof Omit<Tenant, 'instance'>): number => tenants.reduce((sum, vm) => sum + vm[field], 0)
  return { guestCpus: total('guestCpus'), memoryMb: total('memoryMb'), minNodeCpus: total('minNodeCpus') }
}

export function presentNode(node: Node): { name: string } & Record<string, unknown> {
  const { name, serverId, type, tenants, upcomingMaintenance } = node
  const { nodeAffinityLabels, ...settings } = node.settings
  const localSsdGb = (settings.disks ?? []).reduce((sum, disk) => sum + disk.diskCount * disk.diskSizeGb, 0)
  const guestCpus = type.guestCpus * (settings.cpuOvercommitType === 'ENABLED' ? 2 : 1)
  return {
    name,
    status: 'READY',
    nodeType: type.name,
    serverId,
    ...settings,
    instances: unlessEmpty(tenants.map(({ instance }) => instance)),
    instanceConsumptionData: unlessEmpty(
      tenants.map(({ instance, ...consumptionInfo }) => ({ instance, consumptionInfo })),
    ),
    totalResources: { guestCpus, memoryMb: type.memoryMb, localSsdGb, minNodeCpus: type.guestCpus },
    consumedResources: { ...consumedOn(node), localSsdGb: 0 },
    upcomingMaintenance,
  }
}
