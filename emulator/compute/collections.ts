import type { z } from 'zod'
import type { diskBody, instanceBody } from './vms/schemas'
import type { policyBody } from './policies/schemas'
import type { groupBody, templateBody } from './sole-tenant/schemas'
import type { Collection, Resource } from './store'

// The stored collections, apart from their routes because they refer to one another.

type Stored<Body extends z.ZodType, Added = unknown> = Omit<z.output<Body>, keyof Resource | keyof Added> &
  Resource &
  Added

export type NodeTemplate = Stored<typeof templateBody>
export type NodeGroup = Stored<typeof groupBody, { size: number; fingerprint: string }>
export type ResourcePolicy = Stored<
  typeof policyBody,
  { resourceStatus?: { instanceSchedulePolicy: { nextRunStartTime?: string; lastRunStartTime?: string } } }
>
export type Disk = Stored<typeof diskBody, { sizeGb: string; labelFingerprint: string; users?: string[] }>

export interface AttachedDisk {
  kind: string
  type: string
  mode: string
  deviceName: string
  index: number
  boot: boolean
  autoDelete: boolean
  interface: string
  diskSizeGb: string
  source?: string
  licenses?: string[]
}

export type Instance = Stored<
  typeof instanceBody,
  {
    disks: AttachedDisk[]
    labelFingerprint: string
    fingerprint: string
    lastStartTimestamp?: string
    lastStopTimestamp?: string
  }
>

export const NODE_TEMPLATES: Collection<NodeTemplate> = {
  name: 'nodeTemplates',
  kind: 'compute#nodeTemplate',
  scopeTypes: ['regions'],
}

export const NODE_GROUPS: Collection<NodeGroup> = {
  name: 'nodeGroups',
  kind: 'compute#nodeGroup',
  scopeTypes: ['zones'],
  betaOnly: [
    ['shareSettings', 'projects'],
    ['shareSettings', 'folderMap'],
  ],
}

export const RESOURCE_POLICIES: Collection<ResourcePolicy> = {
  name: 'resourcePolicies',
  kind: 'compute#resourcePolicy',
  scopeTypes: ['regions'],
  betaOnly: [
    ['groupPlacementPolicy', 'maxDistance'],
    ['groupPlacementPolicy', 'tpuTopology'],
    ['groupPlacementPolicy', 'sliceCount'],
    ['snapshotSchedulePolicy', 'snapshotProperties', 'region'],
  ],
  present: (policy, { now }) => {
    const expiry = policy.instanceSchedulePolicy?.expirationTime
    return policy.status === 'READY' && expiry && Date.parse(expiry) <= now ? { ...policy, status: 'EXPIRED' } : policy
  },
}

export const DISKS: Collection<Disk> = { name: 'disks', kind: 'compute#disk', scopeTypes: ['zones', 'regions'] }

export const INSTANCES: Collection<Instance> = { name: 'instances', kind: 'compute#instance', scopeTypes: ['zones'] }
