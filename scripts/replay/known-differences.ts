export interface KnownDifference {
  reason: string
  /** Each field below differs in each of these. */
  recordings: string[]
  subject: string
  /** Only in these calls, counted from 1. */
  calls?: number[]
  /** Fields that only Google has. `*` stands for part of a key. */
  missing?: string[]
  /** Fields that only the emulator has. */
  extra?: string[]
  /** Fields with another value, and what the emulator's must match, as JSON. */
  changed?: Record<string, RegExp>
}

/** The only calls that may be skipped, so that a route which the emulator loses is a fault. */
export const NOT_EMULATED = /^(cloudkms|networkconnectivity|pubsub|serviceusage) |^compute (routers|routes)$/

const AGGREGATED = 'compute-aggregatedlist-wait.log'
const NETWORK = 'compute-failed-operation.log'
const AUTOPILOT_1_25 = 'container-autopilot.log'
const UPDATES_1_32 = 'container-cluster-updates.log'
const REGIONAL_1_32 = 'container-regional-maintenance.log'
const ZONAL_1_33 = 'container-cluster-v1.log'
const POOL_1_35 = 'container-nodepool.log'

const CLUSTERS = 'container clusters'
const SUBNETWORKS = 'compute subnetworks'
const MANAGERS = 'compute instanceGroupManagers'

const ofNodes = (...fields: string[]): string[] =>
  fields.flatMap((field) => [`nodeConfig.${field}`, `nodePools[].config.${field}`])
const all = (fields: string[], value: RegExp): Record<string, RegExp> =>
  Object.fromEntries(fields.map((field) => [field, value]))

function because(reason: string, ...entries: Omit<KnownDifference, 'reason'>[]): KnownDifference[] {
  return entries.map((entry) => ({ reason, ...entry }))
}

const UTILIZATION = [
  'ipAllocationPolicy.defaultPodIpv4RangeUtilization',
  'nodePools[].networkConfig.podIpv4RangeUtilization',
]

export const KNOWN_DIFFERENCES: KnownDifference[] = [
  ...because(
    'The emulator follows GKE 1.35, whose recording has these fields and defaults; the others are older.',
    {
      recordings: [AUTOPILOT_1_25, UPDATES_1_32, REGIONAL_1_32, ZONAL_1_33],
      subject: CLUSTERS,
      extra: [
        'addonsConfig.nodeReadinessConfig',
        'controlPlaneEgress',
        'nodeCreationConfig',
        'ipAllocationPolicy.networkTierConfig',
        'nodePools[].networkConfig.networkTierConfig',
        'nodePools[].kubeletCertInfo',
        ...ofNodes('nodeImageConfig'),
      ],
    },
    {
      recordings: [UPDATES_1_32, REGIONAL_1_32, ZONAL_1_33],
      subject: CLUSTERS,
      extra: ['addonsConfig.dnsCacheConfig', 'controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8s*ViaDns'],
    },
    {
      recordings: [REGIONAL_1_32, ZONAL_1_33],
      subject: CLUSTERS,
      extra: ['autoscaling.autoprovisioningNodePoolDefaults'],
      changed: { 'anonymousAuthenticationConfig.mode': /LIMITED/ },
    },
    {
      recordings: [UPDATES_1_32, REGIONAL_1_32],
      subject: CLUSTERS,
      extra: ofNodes('kubeletConfig.maxParallelImagePulls'),
      changed: { 'podAutoscaling.hpaProfile': /PERFORMANCE/ },
    },
    {
      recordings: [AUTOPILOT_1_25, UPDATES_1_32],
      subject: CLUSTERS,
      extra: ['nodePools[].networkConfig.subnetwork', ...ofNodes('bootDisk')],
    },
    { recordings: [UPDATES_1_32], subject: CLUSTERS, extra: ['anonymousAuthenticationConfig.mode'] },
  ),
  ...because(
    "Recorded in 2023. The emulator has today's defaults, for which there is no recording of Autopilot.",
    {
      recordings: [AUTOPILOT_1_25],
      subject: CLUSTERS,
      missing: [
        'ipAllocationPolicy.additionalPodRangesConfig',
        'ipAllocationPolicy.servicesSecondaryRangeName',
        'nodePools[].networkConfig.enablePrivateNodes',
      ],
      extra: [
        'anonymousAuthenticationConfig',
        'controlPlaneEndpointsConfig',
        'databaseEncryption.currentState',
        'enterpriseConfig',
        'masterAuth.clientCertificateConfig',
        'monitoringConfig.advancedDatapathObservabilityConfig',
        'networkConfig.dnsConfig',
        'nodePoolAutoConfig.nodeKubeletConfig',
        'nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig',
        'podAutoscaling',
        'rbacBindingConfig',
        'userManagedKeysConfig',
        ...ofNodes('effectiveCgroupMode', 'kubeletConfig', 'resourceLabels'),
      ],
      changed: {
        ...all(['servicesIpv4Cidr', 'ipAllocationPolicy.servicesIpv4Cidr*'], /\/20"/),
        ...all(ofNodes('diskType'), /pd-balanced/),
        'monitoringConfig.componentConfig.enableComponents': /SYSTEM_COMPONENTS/,
        'securityPostureConfig.mode': /BASIC/,
      },
    },
    {
      recordings: [AUTOPILOT_1_25],
      subject: 'container serverConfig',
      extra: ['channels[]', 'channels[].upgradeTargetVersion'],
    },
  ),
  ...because("Google picks the zones of Autopilot's pools; the emulator takes the first two.", {
    recordings: [AUTOPILOT_1_25],
    subject: CLUSTERS,
    changed: all(
      ['instanceGroupUrls', 'nodePools[].instanceGroupUrls', 'nodePools[].locations'],
      /us-central1-a.*us-central1-b/,
    ),
  }),
  ...because(
    "Google's range utilization lags; the emulator's is there at once.",
    { recordings: [AUTOPILOT_1_25, UPDATES_1_32, REGIONAL_1_32, POOL_1_35], subject: CLUSTERS, extra: UTILIZATION },
    { recordings: [POOL_1_35], subject: 'container nodePools', extra: ['networkConfig.podIpv4RangeUtilization'] },
    { recordings: [ZONAL_1_33], subject: CLUSTERS, changed: all(UTILIZATION, /^0\.0029$/) },
  ),
  ...because("The number of steps in a cluster's creation varies at Google.", {
    recordings: [UPDATES_1_32, POOL_1_35],
    subject: 'container operations',
    changed: { 'progress.metrics[].intValue': /^"(9|12)"$/ },
  }),
  ...because(
    'GKE gives some clients the older `errors` list. The emulator gives all of them `details`.',
    {
      recordings: [UPDATES_1_32, REGIONAL_1_32, POOL_1_35],
      subject: CLUSTERS,
      missing: ['error.errors'],
      extra: ['error.details'],
    },
    { recordings: [POOL_1_35], subject: 'container nodePools', missing: ['error.errors'], extra: ['error.details'] },
  ),
  ...because('Call 71 polls an operation whose request is not in the log; by calls 42 to 46, it turned logging on.', {
    recordings: [UPDATES_1_32],
    subject: CLUSTERS,
    calls: [77, 79, 81],
    missing: ['loggingConfig.componentConfig.enableComponents'],
    changed: { loggingService: /none/, 'clusterTelemetry.type': /DISABLED/ },
  }),
  ...because("GKE in the emulator doesn't edit a cluster's subnetwork.", {
    recordings: [UPDATES_1_32],
    subject: SUBNETWORKS,
    missing: ['secondaryIpRanges'],
    changed: { privateIpGoogleAccess: /false/ },
  }),
  ...because(
    'Instance group managers are emulated only as far as clients need them to count nodes.',
    {
      recordings: [UPDATES_1_32, REGIONAL_1_32, POOL_1_35],
      subject: MANAGERS,
      missing: [
        'instanceLifecyclePolicy',
        'listManagedInstancesResults',
        'satisfiesPz*',
        'serviceAccount',
        'standbyPolicy',
        'status.allInstancesConfig',
        'status.stateful',
        'targetStoppedSize',
        'targetSuspendedSize',
        'updatePolicy',
      ],
    },
    { recordings: [POOL_1_35], subject: MANAGERS, missing: ['targetSizePolicy'] },
  ),
  ...because(
    'Networks are emulated only as far as VMs and clusters need them.',
    { recordings: [AGGREGATED, NETWORK, UPDATES_1_32], subject: 'compute networks', missing: ['selfLinkWithId'] },
    {
      recordings: [NETWORK, UPDATES_1_32],
      subject: SUBNETWORKS,
      missing: ['allowSubnetCidrRoutesOverlap', 'enableFlowLogs'],
    },
    { recordings: [NETWORK], subject: SUBNETWORKS, extra: ['stackType'] },
    { recordings: [AGGREGATED], subject: SUBNETWORKS, missing: ['items.regions/*.subnetworks[].state'] },
  ),
  ...because('The recorded project had no asia-southeast3, and no default subnetwork in me-central2.', {
    recordings: [AGGREGATED],
    subject: SUBNETWORKS,
    missing: ['items.regions/me-central2.warning'],
    extra: ['items.regions/me-central2.subnetworks', 'items.*/asia-southeast3*'],
  }),
  ...because('A zone lists only the CPU platforms of its node types.', {
    recordings: ['compute-zone.log'],
    subject: 'compute zones',
    changed: { availableCpuPlatforms: /Intel Cascade Lake/ },
  }),
  ...because(
    "The recorder replaced the project's number with its id.",
    {
      recordings: [AUTOPILOT_1_25],
      subject: 'container operations',
      changed: all(['selfLink', 'targetLink'], /\/v1\/projects\/\d+\/locations\/us-central1\//),
    },
    {
      recordings: ['osconfig-patchdeployments-list.log'],
      subject: 'osconfig patchDeployments',
      changed: { 'patchDeployments[].name': /^"projects\/\d+\/patchDeployments\/test"$/ },
    },
  ),
  ...because('The log shows a v1 request, but these links in its answer are to beta.', {
    recordings: [UPDATES_1_32, REGIONAL_1_32, POOL_1_35],
    subject: MANAGERS,
    changed: all(
      ['instanceGroup', 'instanceTemplate', 'versions[].instanceTemplate'],
      /\/compute\/v1\/projects\/.*\/<generated>/,
    ),
  }),
  ...because("Recorded from Config Connector's mock, which leaves links relative and sets no size.", {
    recordings: ['compute-disk-attach-policy.log'],
    subject: 'compute disks',
    extra: ['sizeGb'],
    changed: { type: /"https:.*\/pd-ssd"/, resourcePolicies: /"https:.*\/resourcepolicyid"/ },
  }),
]
