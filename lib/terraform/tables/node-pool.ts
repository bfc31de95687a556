import type { JsonObject } from '@/lib/common/json'
import { flagAt, without } from '@/lib/common/paths'
import { lastSegment } from '@/lib/resources/model/ref'
import {
  at,
  neverImported,
  converted,
  beta,
  block,
  blocks,
  bool,
  enabledOrOff,
  legacy,
  number,
  output,
  positive,
  required,
  resets,
  text,
  type Fields,
  type Notes,
} from '../mapping/fields'
import { commonFields, type ResourceTable } from '../mapping/table'
import { nodeConfig, textsOrGoogles } from './node-config'

/** What the provider names a pool that has neither a name nor a prefix. */
const DEFAULT_PREFIX = 'terraform-'

export const podOverprovision = block({ disabled: required(at('disable', bool)) })
export const networkPerformance = block({ total_egress_bandwidth_tier: text })

export const upgradeSettings = block({
  strategy: text,
  max_surge: number,
  max_unavailable: number,
  blue_green_settings: block({
    node_pool_soak_duration: text,
    standard_rollout_policy: block({
      batch_node_count: positive,
      batch_percentage: positive,
      batch_soak_duration: text,
    }),
    autoscaled_rollout_policy: beta(block({ wait_for_drain_duration: text })),
  }),
})

/** Generated files spell out both pairs of limits, with zeros for the pair that is not in use. */
function withOnePairOfLimits(autoscaling: JsonObject): JsonObject {
  const { minNodeCount, maxNodeCount, totalMinNodeCount, totalMaxNodeCount } = autoscaling
  if (maxNodeCount && !totalMinNodeCount && !totalMaxNodeCount)
    return without(autoscaling, 'totalMinNodeCount', 'totalMaxNodeCount')
  return totalMaxNodeCount && !minNodeCount && !maxNodeCount
    ? without(autoscaling, 'minNodeCount', 'maxNodeCount')
    : autoscaling
}

const maxPods = at('maxPodsConstraint.maxPodsPerNode', positive)

/** What a `node_pool` block and the resource have in common. */
export const poolFields: Fields = {
  name: text,
  name_prefix: text,
  node_count: number,
  initial_node_count: neverImported(number),
  node_locations: at('locations', textsOrGoogles),
  version: text,
  max_pods_per_node: maxPods,
  autoscaling: resets(
    block(
      {
        min_node_count: number,
        max_node_count: number,
        total_min_node_count: number,
        total_max_node_count: number,
        location_policy: text,
      },
      { sets: 'enabled', read: withOnePairOfLimits },
    ),
    'enabled',
  ),
  management: block({ auto_repair: bool, auto_upgrade: bool }),
  upgrade_settings: upgradeSettings,
  node_config: at('config', nodeConfig),
  network_config: block(
    {
      enable_private_nodes: bool,
      create_pod_range: bool,
      pod_range: text,
      pod_ipv4_cidr_block: text,
      subnetwork: text,
      accelerator_network_profile: text,
      additional_node_network_configs: blocks({ network: text, subnetwork: text }),
      additional_pod_network_configs: blocks({
        subnetwork: text,
        secondary_pod_range: text,
        max_pods_per_node: at('maxPodsPerNode.maxPodsPerNode', number),
      }),
      network_performance_config: networkPerformance,
      pod_cidr_overprovision_config: podOverprovision,
    },
    { write: (config) => without(config, 'network') },
  ),
  node_drain_config: block({
    respect_pdb_during_node_pool_deletion: bool,
    grace_termination_duration: beta(text),
    pdb_timeout_duration: beta(text),
  }),
  placement_policy: block({ type: required(text), policy_name: text, tpu_topology: text }),
  queued_provisioning: enabledOrOff,
  instance_group_urls: output,
  managed_instance_group_urls: output,
}

export function withPoolName(pool: JsonObject, notes: Notes): JsonObject {
  if (pool.name && pool.namePrefix)
    notes.problem('A pool takes name or name_prefix, not both. Remove one.', 'namePrefix')
  if (pool.name || pool.namePrefix) return pool
  notes.warn(
    `This pool has no name, so it is the one whose name starts with "${DEFAULT_PREFIX}", as the provider would have named it.`,
  )
  return { ...pool, namePrefix: DEFAULT_PREFIX }
}

/** The provider takes one of the two counts, and would undo the autoscaler's work with `node_count`. */
function withOneCount({ nodeCount, initialNodeCount, ...pool }: JsonObject): JsonObject {
  const scales = flagAt(pool, 'autoscaling.enabled')
  if (nodeCount == null || scales) return { ...pool, initialNodeCount: nodeCount ?? initialNodeCount }
  return { ...pool, nodeCount }
}

export const nodePoolTable: ResourceTable = {
  type: 'google_container_node_pool',
  kind: 'NodePool',
  location: 'location',
  body: block(
    {
      name: text,
      ...commonFields('create', 'update', 'delete'),
      location: text,
      zone: legacy(at('location', text)),
      region: legacy(at('location', text)),
      cluster: converted(text, { read: (cluster) => lastSegment(String(cluster)) }),
      ...poolFields,
      operation: output,
    },
    { read: withPoolName, write: withOneCount },
  ),
}
