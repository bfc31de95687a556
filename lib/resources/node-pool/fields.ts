import type { JsonObject } from '@/lib/common/json'
import { flagAt, textAt, valueAt } from '@/lib/common/paths'
import { suggestZones } from '../compute/locations'
import { readCluster } from '../gke/api'
import { checkRange, rangeSatisfies } from '../gke/cidr'
import { liveHost } from '../gke/host'
import { HIDDEN, inSection, leftToGoogle, REPLACE, zonesRule } from '../gke/declarations'
import { checkVersion, hasReached } from '../gke/versions'
import { field } from '../model/builders'
import type { Alternatives, ChangeRule, Field, Lookup } from '../model/field'
import type { Kind } from '../model/kind'
import { matching } from '../model/schemas'
import { configFields, recreating } from './config-fields'
import { systemFields } from './system-fields'

const MAX_NODES_PER_ZONE = 2000

export const PER_ZONE_LIMITS = ['autoscaling.minNodeCount', 'autoscaling.maxNodeCount']
export const TOTAL_LIMITS = ['autoscaling.totalMinNodeCount', 'autoscaling.totalMaxNodeCount']

export const autoscales = (spec: JsonObject | undefined): boolean => flagAt(spec, 'autoscaling.enabled')
export const strategyOf = (spec: JsonObject): string => textAt(spec, 'upgradeSettings.strategy') ?? 'SURGE'
export const autoUpgrades = (spec: JsonObject): boolean => valueAt(spec, 'management.autoUpgrade') !== false

const suggestVersions: Lookup = async (cloud, place) => {
  const cluster = place.parent && place.location ? await readCluster(cloud, place) : undefined
  if (!cluster) return []
  const { offer, version } = await liveHost(cloud, place, cluster)
  return offer
    .nodeVersions(version)
    .map((value) => ({ value, hint: value === version ? 'Same as the control plane' : undefined }))
}

const size: Field[] = [
  field.number({
    path: 'nodeCount',
    label: 'Nodes per zone',
    impliedBy: (spec) => spec.initialNodeCount ?? 0,
    help: 'With autoscaling, the size to start with.',
    min: 0,
    max: MAX_NODES_PER_ZONE,
    presenceMatters: true,
    shownWhen: (spec, mode) => mode === 'create' || !autoscales(spec),
    satisfiedBy: (live, wanted, target) =>
      wanted === null ||
      (autoscales(target) && {
        warning: `The autoscaler decides the size, now ${Number(live)} per zone, so nodeCount is not applied. Change the autoscaling limits, or switch autoscaling off.`,
      }),
    change: ({ before, after }) =>
      Number(after) < Number(before)
        ? { by: 'call', call: 'shrink', disruption: 'restarts-nodes' }
        : { by: 'call', call: 'grow' },
  }),
  field.number({
    path: 'initialNodeCount',
    label: 'Initial nodes per zone',
    help: 'The size at creation only.',
    min: 0,
    max: MAX_NODES_PER_ZONE,
    control: HIDDEN,
    change: { by: 'creation' },
  }),
  field.list({
    path: 'locations',
    label: 'Zones',
    help: "Where the nodes run. Unset: the cluster's node zones.",
    suggest: suggestZones,
    change: zonesRule,
  }),
  field.text({
    path: 'version',
    label: 'Node version',
    help: "Never newer than the control plane's, which is the default. With auto-upgrade on, it is a minimum.",
    check: checkVersion,
    suggest: suggestVersions,
    satisfiedBy: (live, wanted, target) =>
      leftToGoogle(live, wanted, target) || (autoUpgrades(target) && hasReached(String(live), String(wanted))),
    change: recreating('version'),
  }),
]

const setAutoscaling: ChangeRule = { by: 'call', call: 'autoscaling' }
const whenAutoscaling = {
  holds: autoscales,
  otherwise: 'only applies with autoscaling on. Set autoscaling.enabled to true.',
}

function limit(key: string, label: string, help: string): Field {
  return field.number({
    path: `autoscaling.${key}`,
    label,
    help,
    min: 0,
    onlyWhen: whenAutoscaling,
    change: setAutoscaling,
  })
}

const autoscaling: Field[] = [
  field.toggle({
    path: 'autoscaling.enabled',
    label: 'Autoscaling',
    help: 'Adds nodes for pods that wait and removes idle ones. Give limits per zone or in total.',
    change: setAutoscaling,
  }),
  limit('minNodeCount', 'Minimum per zone', 'The autoscaler never goes below it.'),
  limit('maxNodeCount', 'Maximum per zone', 'The autoscaler never goes above it.'),
  limit('totalMinNodeCount', 'Minimum in total', 'Over all zones, in place of the limits per zone.'),
  limit('totalMaxNodeCount', 'Maximum in total', 'Over all zones, in place of the limits per zone.'),
  field.choice({
    path: 'autoscaling.locationPolicy',
    label: 'Spread over zones',
    help: 'Any zone suits Spot VMs and scarce machines.',
    options: [
      { value: 'BALANCED', label: 'Evenly' },
      { value: 'ANY', label: 'Any zone with capacity' },
    ],
    onlyWhen: whenAutoscaling,
    satisfiedBy: (_live, wanted, target) => wanted === null && autoscales(target),
    change: setAutoscaling,
  }),
]

const setManagement: ChangeRule = { by: 'call', call: 'management' }
const setUpgrades: ChangeRule = { by: 'call', call: 'upgradeSettings' }
const whenSurge = {
  holds: (spec: JsonObject) => strategyOf(spec) === 'SURGE',
  otherwise: 'only applies to the SURGE strategy.',
}
const isBlueGreen = (spec: JsonObject): boolean => strategyOf(spec) === 'BLUE_GREEN'
export const ROLLOUT = 'upgradeSettings.blueGreenSettings.standardRolloutPolicy'

function duration(path: string, label: string, help: string, serverDefault: string): Field {
  return field.text({
    path,
    label,
    help,
    serverDefault,
    check: matching(/^(\d+(\.\d+)?s)?$/, 'must be a number of seconds, like 600s.'),
    spelling: (text) => `${parseFloat(text)}s`,
    shownWhen: isBlueGreen,
    change: setUpgrades,
  })
}

const upgrades: Field[] = [
  field.toggle({
    path: 'management.autoUpgrade',
    label: 'Auto-upgrade',
    help: "Keeps nodes at the control plane's version. A release channel requires it.",
    serverDefault: true,
    change: setManagement,
  }),
  field.toggle({
    path: 'management.autoRepair',
    label: 'Auto-repair',
    help: 'Recreates nodes that stay unhealthy.',
    serverDefault: true,
    change: setManagement,
  }),
  field.choice({
    path: 'upgradeSettings.strategy',
    label: 'Upgrade strategy',
    help: 'How nodes are recreated, for upgrades and for edits alike.',
    options: [
      { value: 'SURGE', label: 'Surge', hint: 'A few nodes at a time' },
      { value: 'BLUE_GREEN', label: 'Blue-green', hint: 'A second set of nodes first' },
    ],
    alsoAccepts: ['SHORT_LIVED', 'NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED'],
    serverDefault: 'SURGE',
    change: setUpgrades,
  }),
  field.number({
    path: 'upgradeSettings.maxSurge',
    label: 'Extra nodes',
    help: 'How many nodes may be added while others are recreated.',
    min: 0,
    serverDefault: 1,
    onlyWhen: whenSurge,
    change: setUpgrades,
  }),
  field.number({
    path: 'upgradeSettings.maxUnavailable',
    label: 'Unavailable nodes',
    help: 'How many nodes may be down at once, with no extra node in their place.',
    min: 0,
    placeholder: '0',
    onlyWhen: whenSurge,
    change: setUpgrades,
  }),
  field.group({
    path: 'upgradeSettings.blueGreenSettings',
    label: 'Blue-green settings',
    help: 'How the old nodes are drained and how long they are kept.',
    onlyWhen: { holds: isBlueGreen, otherwise: 'only apply to the BLUE_GREEN strategy.' },
    change: setUpgrades,
  }),
  field.number({
    path: `${ROLLOUT}.batchNodeCount`,
    label: 'Nodes per batch',
    help: 'How many old nodes are drained at a time.',
    min: 1,
    shownWhen: isBlueGreen,
    change: setUpgrades,
  }),
  field.number({
    path: `${ROLLOUT}.batchPercentage`,
    label: 'Share per batch',
    help: 'In place of a number of nodes: 0.25 drains a quarter at a time.',
    min: 0.01,
    max: 1,
    decimal: true,
    serverDefault: 1,
    shownWhen: isBlueGreen,
    change: setUpgrades,
  }),
  duration(`${ROLLOUT}.batchSoakDuration`, 'Wait after each batch', 'In seconds, like 60s.', '0s'),
  duration(
    'upgradeSettings.blueGreenSettings.nodePoolSoakDuration',
    'Keep the old nodes for',
    'The time in which a rollback is quick, in seconds.',
    '3600s',
  ),
]

const network: Field[] = [
  field.number({
    path: 'maxPodsConstraint.maxPodsPerNode',
    label: 'Pods per node',
    help: "Unset: the cluster's default. Each node takes twice as many addresses from the pod range.",
    min: 8,
    max: 512,
    int64: true,
    satisfiedBy: leftToGoogle,
    change: REPLACE,
  }),
  field.toggle({
    path: 'networkConfig.enablePrivateNodes',
    label: 'Private nodes',
    help: 'Nodes have no external address. Unset: as the cluster says.',
    change: recreating('privateNodes'),
  }),
  field.toggle({
    path: 'networkConfig.createPodRange',
    label: 'Create a pod range',
    help: 'Makes a secondary range for this pool alone.',
    shownWhen: (_spec, mode) => mode === 'create',
    change: { by: 'creation' },
  }),
  field.text({
    path: 'networkConfig.podRange',
    label: 'Pod range name',
    help: "A secondary range of the subnetwork. Unset: the cluster's.",
    satisfiedBy: leftToGoogle,
    change: REPLACE,
  }),
  field.text({
    path: 'networkConfig.podIpv4CidrBlock',
    label: 'Pod range',
    help: 'The addresses of the range to create, or only its size, like /20.',
    check: checkRange({ bareMask: true }),
    shownWhen: (spec) => flagAt(spec, 'networkConfig.createPodRange'),
    satisfiedBy: rangeSatisfies,
    change: REPLACE,
  }),
]

const mirrors: Field[] = [
  field.number({
    path: 'config.bootDisk.sizeGb',
    label: 'Boot disk size',
    help: 'Another spelling of config.diskSizeGb.',
    min: 10,
    max: 65_536,
    int64: true,
    control: HIDDEN,
    change: recreating('machine'),
  }),
  field.text({
    path: 'config.bootDisk.diskType',
    label: 'Boot disk type',
    help: 'Another spelling of config.diskType.',
    control: HIDDEN,
    change: recreating('machine'),
  }),
]

export const sections: Kind['sections'] = {
  size: { label: 'Size and version' },
  machine: { label: 'Machines' },
  marks: { label: 'Labels and taints' },
  upgrades: { label: 'Upgrades and repair', advanced: true },
  security: { label: 'Identity and security', advanced: true },
  hardware: { label: 'GPUs and hardware', advanced: true },
  system: { label: 'Kubelet and kernel', advanced: true },
  network: { label: 'Networking', advanced: true },
}

export const IGNORED_PATHS = ['management.upgradeOptions']

export const ENUM_PATHS = [
  'config.accelerators.gpuDriverInstallationConfig.gpuDriverVersion',
  'config.accelerators.gpuSharingConfig.gpuSharingStrategy',
  'config.linuxNodeConfig.cgroupMode',
  'config.loggingConfig.variantConfig.variant',
  'config.reservationAffinity.consumeReservationType',
  'config.sandboxConfig.type',
  'config.soleTenantConfig.nodeAffinities.operator',
  'placementPolicy.type',
]

export const fields: Field[] = [
  ...inSection('size', [...size, ...autoscaling]),
  ...configFields,
  ...inSection('upgrades', upgrades),
  ...inSection('system', systemFields),
  ...inSection('network', network),
  ...inSection('machine', mirrors),
]

export const alternatives: Alternatives[] = [
  {
    label: 'Provisioning',
    hidden: true,
    options: [
      { path: 'config.spot', label: 'Spot' },
      { path: 'config.preemptible', label: 'Preemptible' },
    ],
  },
  {
    label: 'Batch size',
    hidden: true,
    options: [
      { path: `${ROLLOUT}.batchNodeCount`, label: 'A number of nodes' },
      { path: `${ROLLOUT}.batchPercentage`, label: 'A share of the pool' },
    ],
  },
]
