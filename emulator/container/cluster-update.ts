import { mergePatch } from '../core/json'
import { autopilotAutoscaling } from './autopilot'
import {
  checkIdentityUsers,
  clusterAutoscaling,
  setAddons,
  setDatabaseEncryption,
  setReleaseChannel,
  setWorkloadIdentity,
} from './cluster-settings'
import { updateDns } from './dns'
import { setEndpoints } from './endpoints'
import { invalid } from './errors'
import { checkAddedSubnetwork, podRangeNamed } from './network'
import { completeNodeConfig } from './node-config'
import {
  bothStyles,
  setLoggingConfig,
  setLoggingService,
  setMonitoringConfig,
  setMonitoringService,
  setTelemetry,
} from './observability'
import type { Cluster, ClusterUpdate, Site } from './types'
import { checkClusterZones, setFields } from './validation'
import { nextMasterVersion } from './versions'
import { fieldsOf } from './wire/messages'

type Desired = keyof ClusterUpdate
type Setters = { [Field in Desired]?: (cluster: Cluster, value: NonNullable<ClusterUpdate[Field]>, site: Site) => void }

export const POOL_FIELDS: Desired[] = ['desiredNodeVersion', 'desiredImageType', 'desiredNodePoolAutoscaling']

/** The only fields that may share a call. */
const TOGETHER: Desired[][] = [
  ['desiredLoggingService', 'desiredMonitoringService'],
  ['desiredLoggingConfig', 'desiredMonitoringConfig'],
  ['desiredNodePoolId', 'desiredNodeVersion'],
  ['desiredNodePoolId', 'desiredImageType', 'desiredImage', 'desiredImageProject'],
  ['desiredNodePoolId', 'desiredNodePoolAutoscaling'],
  ['additionalPodRangesConfig', 'removedAdditionalPodRangesConfig'],
]

/** Where a value lands, if not under its own name on the cluster or in `networkConfig`. */
const PATHS: Partial<Record<Desired, string>> = {
  desiredAutoIpamConfig: 'ipAllocationPolicy.autoIpamConfig',
  desiredAutopilotClusterPolicyConfig: 'autopilot.clusterPolicyConfig',
  desiredAutopilotWorkloadPolicyConfig: 'autopilot.workloadPolicyConfig',
  desiredContainerdConfig: 'nodePoolDefaults.nodeConfigDefaults.containerdConfig',
  desiredEmulatedVersion: 'currentEmulatedVersion',
  desiredGcfsConfig: 'nodePoolDefaults.nodeConfigDefaults.gcfsConfig',
  desiredHostMaintenancePolicy: 'nodePoolDefaults.nodeConfigDefaults.hostMaintenancePolicy',
  desiredK8sBetaApis: 'enableK8sBetaApis',
  desiredNetworkTierConfig: 'ipAllocationPolicy.networkTierConfig',
  desiredNodeKubeletConfig: 'nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig',
  desiredNodePoolAutoConfigKubeletConfig: 'nodePoolAutoConfig.nodeKubeletConfig',
  desiredNodePoolAutoConfigLinuxNodeConfig: 'nodePoolAutoConfig.linuxNodeConfig',
  desiredNodePoolAutoConfigNetworkTags: 'nodePoolAutoConfig.networkTags',
  desiredNodePoolAutoConfigResourceManagerTags: 'nodePoolAutoConfig.resourceManagerTags',
  desiredNodePoolLoggingConfig: 'nodePoolDefaults.nodeConfigDefaults.loggingConfig',
  desiredPrivilegedAdmissionConfig: 'autopilot.privilegedAdmissionConfig',
  desiredStackType: 'ipAllocationPolicy.stackType',
}

export function setMasterVersion(cluster: Cluster, alias: string): void {
  const version = nextMasterVersion(cluster, alias)
  cluster.currentMasterVersion = version
  if (!cluster.autopilot?.enabled) return
  for (const pool of cluster.nodePools)
    Object.assign(pool, { version, config: completeNodeConfig(pool.config, version) })
}

export function setLocations(cluster: Cluster, zones: string[], site: Site): void {
  if (zones.length === 0) throw invalid('Locations must be specified.')
  checkClusterZones(site, zones)
  if (
    zones.some((zone) => !cluster.locations.includes(zone)) &&
    cluster.locations.some((zone) => !zones.includes(zone))
  ) {
    throw invalid('Locations cannot be added and removed in one request. Add the new zones first.')
  }
  for (const holder of [cluster, ...cluster.nodePools]) holder.locations = zones
}

function changePodRanges(cluster: Cluster, change: (names: string[]) => string[]): void {
  const policy = cluster.ipAllocationPolicy
  policy.additionalPodRangesConfig = {
    podRangeNames: [...new Set(change(policy.additionalPodRangesConfig?.podRangeNames ?? []))],
  }
}

const setGlobalAccess: Setters['desiredPrivateClusterConfig'] = (cluster, { masterGlobalAccessConfig: access }) =>
  setEndpoints(cluster, { ipEndpointsConfig: { globalAccess: access && Boolean(access.enabled) } })

const SETTERS: Setters = {
  desiredAddonsConfig: (cluster, addons) => setAddons(cluster, addons),
  desiredControlPlaneEndpointsConfig: setEndpoints,
  desiredDatabaseEncryption: setDatabaseEncryption,
  desiredLocations: setLocations,
  desiredLoggingConfig: setLoggingConfig,
  desiredLoggingService: setLoggingService,
  desiredMasterVersion: setMasterVersion,
  desiredMonitoringConfig: setMonitoringConfig,
  desiredMonitoringService: setMonitoringService,
  desiredPrivateClusterConfig: setGlobalAccess,
  privateClusterConfig: setGlobalAccess,
  desiredReleaseChannel: setReleaseChannel,
  desiredDnsConfig: (cluster, dns, site) => updateDns(site, cluster, dns),
  desiredWorkloadIdentityConfig: (cluster, config, site) => setWorkloadIdentity(site, cluster, config),
  desiredEnablePrivateEndpoint: (cluster, isPrivate) =>
    setEndpoints(cluster, { ipEndpointsConfig: { enablePublicEndpoint: !isPrivate } }),
  desiredMasterAuthorizedNetworksConfig: (cluster, authorizedNetworksConfig) =>
    setEndpoints(cluster, { ipEndpointsConfig: { authorizedNetworksConfig } }),
  desiredClusterAutoscaling: (cluster, sent) => {
    cluster.autoscaling = clusterAutoscaling(
      cluster.autopilot?.enabled ? autopilotAutoscaling(sent) : sent,
      cluster.autoscaling,
    )
  },
  desiredClusterTelemetry: setTelemetry,
  desiredEnterpriseConfig: (cluster, { desiredTier }) => {
    cluster.enterpriseConfig = { desiredTier, clusterTier: desiredTier }
  },
  desiredIntraNodeVisibilityConfig: (cluster, { enabled }) => {
    cluster.networkConfig.enableIntraNodeVisibility = enabled
  },
  desiredL4ilbSubsettingConfig: (cluster, { enabled }) => {
    cluster.networkConfig.enableL4ilbSubsetting = enabled
  },
  desiredSecurityPostureConfig: (cluster, sent) => {
    cluster.securityPostureConfig = { ...cluster.securityPostureConfig, ...sent }
  },
  desiredAdditionalIpRangesConfig: (cluster, { additionalIpRangesConfigs }, site) => {
    for (const added of additionalIpRangesConfigs ?? []) checkAddedSubnetwork(site, cluster, added)
    cluster.ipAllocationPolicy.additionalIpRangesConfigs = additionalIpRangesConfigs
  },
  additionalPodRangesConfig: (cluster, { podRangeNames: added = [] }, site) => {
    for (const name of added) podRangeNamed(site, cluster, name)
    changePodRanges(cluster, (names) => [...names, ...added])
  },
  removedAdditionalPodRangesConfig: (cluster, { podRangeNames: removed = [] }) =>
    changePodRanges(cluster, (names) => {
      const stranger = removed.find((name) => !names.includes(name))
      if (stranger) throw invalid(`Pod range "${stranger}" is not an additional pod range of the cluster.`)
      return names.filter((name) => !removed.includes(name))
    }),
}

function pathOf(field: Desired): string {
  const name = field.replace(/^desired(.)/, (_, letter: string) => letter.toLowerCase())
  return PATHS[field] ?? (fieldsOf('v1beta1', 'NetworkConfig')?.has(name) ? `networkConfig.${name}` : name)
}

/** A setting with no rules of its own replaces what was there. */
function replaceSetting(cluster: Cluster, field: Desired, value: unknown): void {
  const patchOf = (leaf: unknown): unknown =>
    pathOf(field)
      .split('.')
      .reduceRight((inner, key) => ({ [key]: inner }), leaf)
  Object.assign(cluster, mergePatch(mergePatch(cluster, patchOf(null)), patchOf(value)))
}

/** The fields of an update, once they are known to make one change. */
export function desiredFields(update: ClusterUpdate): Desired[] {
  const { etag, ...set } = setFields(update)
  const fields = Object.keys(set) as Desired[]
  if (fields.every((field) => ['desiredNodePoolId', 'desiredImage', 'desiredImageProject'].includes(field)))
    throw invalid('Must specify a field to update.')
  if (fields.length === 1 || TOGETHER.some((group) => fields.every((field) => group.includes(field)))) return fields
  if (fields.every((field) => /^desired(Logging|Monitoring)/.test(field))) throw bothStyles()
  throw invalid(`Only one field can be updated at a time, but the update has ${fields.join(', ')}.`)
}

export function applyClusterUpdate(site: Site, cluster: Cluster, update: ClusterUpdate): void {
  for (const field of desiredFields(update)) {
    const setter = SETTERS[field] as ((cluster: Cluster, value: unknown, site: Site) => void) | undefined
    if (setter) setter(cluster, update[field], site)
    else replaceSetting(cluster, field, update[field])
  }
  checkIdentityUsers(cluster)
}
