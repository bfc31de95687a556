import { ApiError } from '../core/errors'
import { defineSlice, type Project } from '../core/project'
import { findMachineType } from './catalog/machine-types'
import { seriesOf } from './catalog/node-types'
import { INSTANCES, NODE_GROUPS } from './collections'
import { regionOf } from './locations'
import { nodesOf } from './sole-tenant/nodes'
import { lastSegment, scopeOf, stored, type Resource } from './store'

/** Roomy, so that a quota is met only where someone has lowered it. */
const USUAL_LIMIT = 100_000

const SERIES_WITH_A_METRIC = ['a2', 'c2', 'c2d', 'c3', 'm1', 'm2', 'm3', 'n2', 'n2d', 't2a', 't2d']
export const CPU_METRICS = ['CPUS', ...SERIES_WITH_A_METRIC.map((series) => `${series.toUpperCase()}_CPUS`)]

/** By `REGION/METRIC`. */
const limitsOf = defineSlice<Record<string, number>>('compute.quotas', () => ({}))

export interface Quota {
  metric: string
  limit: number
  usage: number
}

/** Newer series have quotas that a region's `quotas` does not show. */
function metricOf(typeName: string): string | undefined {
  const series = seriesOf(typeName)
  if (SERIES_WITH_A_METRIC.includes(series)) return `${series.toUpperCase()}_CPUS`
  return ['n1', 'e2', 'f1', 'g1'].includes(series) ? 'CPUS' : undefined
}

function regionHolding(zonal: Resource): string {
  return regionOf(lastSegment(scopeOf(zonal)))
}

export function setQuotaLimit(project: Project, region: string, metric: string, limit: number): void {
  limitsOf(project)[`${region}/${metric}`] = limit
}

/** Nodes count whole, and the VMs on them not at all. */
export function cpuQuotas(project: Project): (region: string) => Quota[] {
  const usage = new Map<string, number>()
  const count = (user: Resource, typeName: string, cpus: number): void => {
    const key = `${regionHolding(user)}/${metricOf(typeName)}`
    usage.set(key, (usage.get(key) ?? 0) + cpus)
  }
  for (const group of stored(project, NODE_GROUPS)) {
    for (const node of nodesOf(project, group)) count(group, node.type.name, node.type.guestCpus)
  }
  for (const vm of stored(project, INSTANCES)) {
    const type = lastSegment(vm.machineType)
    if (vm.status === 'RUNNING' && !vm.scheduling.nodeAffinities) count(vm, type, findMachineType(type)?.guestCpus ?? 0)
  }
  return (region) =>
    CPU_METRICS.map((metric) => ({
      metric,
      limit: limitsOf(project)[`${region}/${metric}`] ?? USUAL_LIMIT,
      usage: usage.get(`${region}/${metric}`) ?? 0,
    }))
}

export function requireCpuQuota(project: Project, user: Resource, typeName: string, cpus: number): void {
  const region = regionHolding(user)
  const quota = cpuQuotas(project)(region).find(({ metric }) => metric === metricOf(typeName))
  if (!quota || quota.usage + cpus <= quota.limit) return
  const message = `Quota '${quota.metric}' exceeded.  Limit: ${quota.limit.toFixed(1)} in region ${region}.`
  throw new ApiError('PERMISSION_DENIED', message, { reason: 'quotaExceeded' })
}
