import type { compute_v1 } from '@/lib/common/google'
import { lastSegment } from '../model/ref'
import type { InstanceFilter, PatchConfig } from './types'

/** What patching needs to know of a Compute instance. */
export type Vm = Pick<compute_v1.Schema$Instance, 'name' | 'zone' | 'status' | 'labels' | 'metadata' | 'disks'>

export type SkipReason = 'stopped' | 'managed-group' | 'container-optimized'

export const SKIP_REASONS: Record<SkipReason, string> = {
  stopped: 'not running',
  'managed-group': 'in a managed instance group',
  'container-optimized': 'on Container-Optimized OS',
}

const INSTANCE_URI =
  /^(?:(?:https:\/\/(?:www|compute)\.googleapis\.com\/compute\/(?:v1|beta)\/)?projects\/([^/]+)\/)?zones\/([^/]+)\/instances\/([^/]+)$/

/** Reads any of the three spellings that `instanceFilter.instances` takes. */
export function parseInstanceUri(uri: string): { project?: string; zone: string; name: string } | undefined {
  const [, project, zone, name] = INSTANCE_URI.exec(uri) ?? []
  return zone && name ? { project, zone, name } : undefined
}

export function zoneOf(vm: Vm): string {
  return lastSegment(vm.zone ?? '')
}

/** The VMs, all of one project, that a job with this filter would target. */
export function matchingVms<T extends Vm>(filter: InstanceFilter | undefined, vms: readonly T[]): T[] {
  if (filter?.all) return [...vms]
  const criteria: ((vm: Vm) => boolean)[] = []
  const { zones, groupLabels, instanceNamePrefixes, instances } = filter ?? {}
  if (zones?.length) criteria.push((vm) => zones.includes(zoneOf(vm)))
  if (instanceNamePrefixes?.length) {
    criteria.push((vm) => instanceNamePrefixes.some((prefix) => vm.name?.startsWith(prefix)))
  }
  if (groupLabels?.length) {
    const groups = groupLabels.map((group) => Object.entries(group.labels ?? {}))
    criteria.push((vm) => groups.some((group) => group.every(([key, value]) => vm.labels?.[key] === value)))
  }
  if (instances?.length) {
    const named = new Set(instances.map(parseInstanceUri).map((uri) => `${uri?.zone}/${uri?.name}`))
    criteria.push((vm) => named.has(`${zoneOf(vm)}/${vm.name}`))
  }
  return criteria.length ? vms.filter((vm) => criteria.every((holds) => holds(vm))) : []
}

/** Why a job would leave a targeted VM unpatched, as far as Compute shows. A missing agent shows only in a dry run. */
export function skipReason(vm: Vm, config: PatchConfig | undefined): SkipReason | undefined {
  if (vm.status !== 'RUNNING') return 'stopped'
  const managed = vm.metadata?.items?.some(
    ({ key, value }) => key === 'created-by' && value?.includes('/instanceGroupManagers/'),
  )
  if (managed && !config?.migInstancesAllowed) return 'managed-group'
  const licenses = vm.disks?.find((disk) => disk.boot)?.licenses
  return licenses?.some((license) => license.includes('projects/cos-cloud')) ? 'container-optimized' : undefined
}
