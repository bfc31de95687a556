import { isObject, own, type Json, type JsonObject } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { gke, gkeBeta } from './api'

const BETA_CONFIG_PATHS = ['accelerators.maxTimeSharedClientsPerGpu', 'ephemeralStorageConfig', 'hostMaintenancePolicy']

/** The settings of a pool that only v1beta1 has. */
export const BETA_POOL_PATHS = [
  ...BETA_CONFIG_PATHS.map((path) => `config.${path}`),
  'networkConfig.networkPerformanceConfig.externalIpEgressBandwidthTier',
]

/** The same for a cluster, with the pools that it is created with. */
export const BETA_CLUSTER_PATHS = [
  'binaryAuthorization.policyBindings',
  'ipAllocationPolicy.allowRouteOverlap',
  'nodePoolDefaults.nodeConfigDefaults.hostMaintenancePolicy',
  'nodePoolUpgradeConcurrencyConfig',
  'protectConfig',
  'tpuConfig',
  'workloadAltsConfig',
  'workloadCertificates',
  ...BETA_CONFIG_PATHS.map((path) => `nodeConfig.${path}`),
  ...BETA_POOL_PATHS.map((path) => `nodePools.${path}`),
]

export type ClustersApi = (typeof gke | typeof gkeBeta)['clusters']

function holds(value: Json | undefined, [key, ...rest]: string[]): boolean {
  if (key === undefined) return value !== undefined
  if (Array.isArray(value)) return value.some((item) => holds(item, [key, ...rest]))
  return isObject(value) && holds(own(value, key), rest)
}

function holdsAny(body: JsonObject, paths: readonly string[]): boolean {
  return paths.some((path) => holds(body, path.split('.')))
}

/** v1, unless the cluster has something that v1 would refuse. */
export function clustersApiFor(cluster: JsonObject): ClustersApi {
  const hasBetaMode = textAt(cluster, 'binaryAuthorization.evaluationMode')?.startsWith('POLICY_BINDINGS')
  return (hasBetaMode || holdsAny(cluster, BETA_CLUSTER_PATHS) ? gkeBeta : gke).clusters
}

export function poolsApiFor(pool: JsonObject): ClustersApi['nodePools'] {
  return (holdsAny(pool, BETA_POOL_PATHS) ? gkeBeta : gke).clusters.nodePools
}
