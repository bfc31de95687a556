import { without } from '@/lib/common/paths'
import {
  AUTHORIZED,
  CONTROL_PLANE_RANGE,
  IP_ENDPOINTS,
  PRIVATE_NODES,
  PUBLIC_ENDPOINT,
} from '@/lib/resources/cluster/paths'
import {
  at,
  converted,
  unlessDefault,
  block,
  blocks,
  bool,
  disabled,
  enabled,
  legacy,
  output,
  positive,
  required,
  resets,
  text,
  texts,
  type Fields,
} from '../mapping/fields'
import { networkPerformance, podOverprovision } from './node-pool'

const ipAllocationPolicy = block(
  {
    cluster_secondary_range_name: text,
    services_secondary_range_name: text,
    cluster_ipv4_cidr_block: text,
    services_ipv4_cidr_block: text,
    stack_type: text,
    auto_ipam_config: enabled,
    network_tier_config: block({ network_tier: text }),
    pod_cidr_overprovision_config: podOverprovision,
    additional_ip_ranges_config: resets(
      at('additionalIpRangesConfigs', blocks({ subnetwork: text, pod_ipv4_range_names: texts, status: text })),
    ),
    additional_pod_ranges_config: resets(block({ pod_range_names: texts })),
    use_ip_aliases: legacy(bool),
    create_subnetwork: legacy(bool),
    subnetwork_name: legacy(text),
    node_ipv4_cidr_block: legacy(text),
  },
  {
    presenceMatters: true,
    read: (policy) => ({ useIpAliases: true, ...policy }),
    // The provider takes a range by its name or by its addresses.
    write: (policy) => {
      if (policy.useIpAliases === false) return undefined
      const hasNames = policy.clusterSecondaryRangeName ?? policy.servicesSecondaryRangeName
      return without(policy, 'useIpAliases', ...(hasNames ? ['clusterIpv4CidrBlock', 'servicesIpv4CidrBlock'] : []))
    },
  },
)

/** The arguments of `google_container_cluster` that are about its network and endpoints. */
export const clusterNetworkFields: Fields = {
  network: text,
  subnetwork: text,
  networking_mode: text,
  cluster_ipv4_cidr: text,
  default_max_pods_per_node: at('defaultMaxPodsConstraint.maxPodsPerNode', positive),
  datapath_provider: at('networkConfig.datapathProvider', text),
  disable_l4_lb_firewall_reconciliation: at('networkConfig.disableL4LbFirewallReconciliation', bool),
  enable_cilium_clusterwide_network_policy: at('networkConfig.enableCiliumClusterwideNetworkPolicy', bool),
  enable_fqdn_network_policy: at('networkConfig.enableFqdnNetworkPolicy', bool),
  enable_intranode_visibility: at('networkConfig.enableIntraNodeVisibility', bool),
  enable_l4_ilb_subsetting: at('networkConfig.enableL4ilbSubsetting', bool),
  enable_multi_networking: at('networkConfig.enableMultiNetworking', bool),
  in_transit_encryption_config: at('networkConfig.inTransitEncryptionConfig', text),
  private_ipv6_google_access: at('networkConfig.privateIpv6GoogleAccess', text),
  ip_allocation_policy: ipAllocationPolicy,
  dns_config: at(
    'networkConfig.dnsConfig',
    block({
      cluster_dns: text,
      cluster_dns_scope: text,
      cluster_dns_domain: text,
      additive_vpc_scope_dns_domain: resets(text),
    }),
  ),
  default_snat_status: at('networkConfig.defaultSnatStatus', disabled),
  gateway_api_config: at('networkConfig.gatewayApiConfig', block({ channel: text })),
  network_performance_config: at('networkConfig.networkPerformanceConfig', networkPerformance),
  service_external_ips_config: at('networkConfig.serviceExternalIpsConfig', enabled),
  network_policy: resets(block({ enabled: required(bool), provider: text }), 'enabled'),
  // Google has moved these settings; the provider keeps them in their old block.
  private_cluster_config: at(
    '',
    block({
      enable_private_nodes: at(PRIVATE_NODES, unlessDefault(bool, false)),
      enable_private_endpoint: at(
        PUBLIC_ENDPOINT,
        converted(bool, { read: (isPrivate) => !isPrivate, write: (isPublic) => (isPublic ? undefined : true) }),
      ),
      master_ipv4_cidr_block: at(CONTROL_PLANE_RANGE, text),
      private_endpoint_subnetwork: at(`${IP_ENDPOINTS}.privateEndpointSubnetwork`, text),
      master_global_access_config: at(
        '',
        block({ enabled: at(`${IP_ENDPOINTS}.globalAccess`, unlessDefault(bool, false)) }),
      ),
      peering_name: output,
      private_endpoint: output,
      public_endpoint: output,
    }),
  ),
  master_authorized_networks_config: block(
    {
      gcp_public_cidrs_access_enabled: bool,
      private_endpoint_enforcement_enabled: bool,
      cidr_blocks: resets(blocks({ cidr_block: text, display_name: text })),
    },
    { path: AUTHORIZED, sets: 'enabled' },
  ),
  control_plane_endpoints_config: block({
    dns_endpoint_config: block({
      allow_external_traffic: bool,
      enable_k8s_certs_via_dns: bool,
      enable_k8s_tokens_via_dns: bool,
      endpoint: output,
    }),
    ip_endpoints_config: block({ enabled: unlessDefault(bool, true) }),
  }),
  private_cluster: legacy(at(PRIVATE_NODES, bool)),
  master_ipv4_cidr_block: legacy(at(CONTROL_PLANE_RANGE, text)),
  services_ipv4_cidr: output,
  tpu_ipv4_cidr_block: output,
}
