import { invalid } from './errors'
import type { Cluster, ClusterAutoscaling, SentCluster, SentPool, Site } from './types'
import { setFields } from './validation'
import { channelOf } from './versions'

const MACHINE_TYPES = [
  'e2-medium',
  'e2-standard-2',
  'e2-standard-4',
  'e2-standard-8',
  'e2-standard-16',
  'e2-standard-32',
]

export function autopilotAutoscaling(sent: ClusterAutoscaling = {}): ClusterAutoscaling {
  return {
    ...sent,
    enableNodeAutoprovisioning: true,
    autoscalingProfile: 'OPTIMIZE_UTILIZATION',
    resourceLimits: ['cpu', 'memory', 'nvidia-tesla-t4', 'nvidia-tesla-a100'].map((resourceType) => ({
      resourceType,
      maximum: '1000000000',
    })),
    autoprovisioningNodePoolDefaults: { upgradeSettings: { maxSurge: 1 }, ...sent.autoprovisioningNodePoolDefaults },
  }
}

/** The request with what Autopilot turns on. Clients send a node count and node settings anyway, and they don't apply. */
export function withAutopilotDefaults(site: Site, sent: SentCluster): SentCluster {
  if (site.location !== site.region) throw invalid('Autopilot clusters must be regional clusters.')
  const { initialNodeCount, nodeConfig, nodePools, ...rest } = sent
  const enabled = { enabled: true }
  return {
    workloadIdentityConfig: { workloadPool: `${site.project.id}.svc.id.goog` },
    verticalPodAutoscaling: enabled,
    authenticatorGroupsConfig: {},
    binaryAuthorization: { evaluationMode: 'DISABLED' },
    ...rest,
    addonsConfig: {
      httpLoadBalancing: {},
      horizontalPodAutoscaling: {},
      dnsCacheConfig: enabled,
      gcpFilestoreCsiDriverConfig: enabled,
      ...sent.addonsConfig,
    },
    autoscaling: autopilotAutoscaling(sent.autoscaling),
    networkConfig: {
      enableIntraNodeVisibility: true,
      datapathProvider: 'ADVANCED_DATAPATH',
      ...setFields(sent.networkConfig),
    },
    nodePoolDefaults: { nodeConfigDefaults: { gcfsConfig: enabled, ...sent.nodePoolDefaults?.nodeConfigDefaults } },
  }
}

export function autopilotPools(cluster: Cluster): SentPool[] {
  const { serviceAccount, oauthScopes } = cluster.autoscaling?.autoprovisioningNodePoolDefaults ?? {}
  return MACHINE_TYPES.map((machineType, i) => ({
    name: i === 0 ? 'default-pool' : `pool-${i}`,
    ...(i === 0 && { initialNodeCount: 1, locations: cluster.locations.slice(0, 2) }),
    autoscaling: { enabled: true, maxNodeCount: 1000 },
    maxPodsConstraint: { maxPodsPerNode: '32' },
    config: {
      machineType,
      serviceAccount,
      oauthScopes,
      reservationAffinity: { consumeReservationType: 'NO_RESERVATION' },
      shieldedInstanceConfig: { enableSecureBoot: true, enableIntegrityMonitoring: true },
    },
  }))
}

/** What every Autopilot cluster keeps to, at creation and after each change. */
export function checkAutopilot(cluster: Cluster): void {
  if (!cluster.autopilot?.enabled) return
  const { addonsConfig: addons = {}, networkConfig } = cluster
  const rules = {
    'be in a release channel': channelOf(cluster),
    'use Workload Identity': cluster.workloadIdentityConfig?.workloadPool,
    'use shielded nodes': cluster.shieldedNodes?.enabled,
    'use vertical pod autoscaling': cluster.verticalPodAutoscaling?.enabled,
    'use intranode visibility': networkConfig.enableIntraNodeVisibility,
    'use ADVANCED_DATAPATH': networkConfig.datapathProvider === 'ADVANCED_DATAPATH',
    'be VPC-native': cluster.ipAllocationPolicy.useIpAliases,
    'keep legacy ABAC off': !cluster.legacyAbac?.enabled,
    'keep the DNS cache addon on': addons.dnsCacheConfig?.enabled,
    'keep the network policy addon off': addons.networkPolicyConfig?.disabled,
    'keep system logging and monitoring on': cluster.loggingService !== 'none' && cluster.monitoringService !== 'none',
  }
  const broken = Object.entries(rules).find(([, holds]) => !holds)
  if (broken) throw invalid(`Autopilot clusters must ${broken[0]}.`)
}
