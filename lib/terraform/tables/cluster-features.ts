import { without } from '@/lib/common/paths'
import {
  at,
  beta,
  block,
  blocks,
  bool,
  disabled,
  enabled,
  enabledOrOff,
  legacy,
  number,
  output,
  required,
  resets,
  retired,
  text,
  texts,
  type Argument,
  type Fields,
  type Unmapped,
} from '../mapping/fields'
import {
  confidentialNodes,
  containerdConfig,
  imageType,
  kernelModuleLoading,
  loggingVariant,
  readonlyPort,
  resourceManagerTags,
  textsOrGoogles,
} from './node-config'
import { upgradeSettings } from './node-pool'

const addonsConfig = block(
  {
    http_load_balancing: disabled,
    horizontal_pod_autoscaling: disabled,
    network_policy_config: { ...disabled, presenceMatters: true },
    dns_cache_config: enabledOrOff,
    gce_persistent_disk_csi_driver_config: enabledOrOff,
    gcp_filestore_csi_driver_config: enabled,
    gcs_fuse_csi_driver_config: enabled,
    gke_backup_agent_config: enabled,
    config_connector_config: enabled,
    cloudrun_config: at('cloudRunConfig', block({ disabled: required(bool), load_balancer_type: text })),
    lustre_csi_driver_config: block({
      enabled: required(bool),
      enable_legacy_lustre_port: bool,
      disable_multi_nic: bool,
    }),
    parallelstore_csi_driver_config: enabled,
    pod_snapshot_config: enabled,
    ray_operator_config: block({
      enabled: required(bool),
      ray_cluster_logging_config: enabled,
      ray_cluster_monitoring_config: enabled,
    }),
    slice_controller_config: enabled,
    stateful_ha_config: enabled,
    agent_sandbox_config: beta(enabled),
    kubernetes_dashboard: retired('GKE has not offered the Kubernetes dashboard since version 1.15'),
    istio_config: retired('GKE has retired the Istio add-on'),
    kalm_config: retired('GKE has retired the KALM add-on'),
  },
  { write: (addons) => without(addons, 'kubernetesDashboard') },
)

const clusterAutoscaling = block({
  enabled: at('enableNodeAutoprovisioning', bool),
  autoscaling_profile: text,
  auto_provisioning_locations: at('autoprovisioningLocations', textsOrGoogles),
  default_compute_class_enabled: at('defaultComputeClassConfig.enabled', bool),
  resource_limits: blocks({ resource_type: text, minimum: number, maximum: required(number) }),
  auto_provisioning_defaults: at(
    'autoprovisioningNodePoolDefaults',
    block({
      service_account: text,
      oauth_scopes: textsOrGoogles,
      image_type: imageType,
      disk_size: at('diskSizeGb', { ...number, filledByProvider: true }),
      disk_type: { ...text, filledByProvider: true },
      boot_disk_kms_key: text,
      min_cpu_platform: text,
      management: block({ auto_repair: bool, auto_upgrade: bool, upgrade_options: output }),
      shielded_instance_config: block({
        enable_secure_boot: bool,
        enable_integrity_monitoring: { ...bool, onByDefault: true },
      }),
      upgrade_settings: upgradeSettings,
    }),
  ),
})

function service(name: 'logging' | 'monitoring'): Argument {
  const old = `${name}.googleapis.com`
  return {
    ...text,
    read(value, notes) {
      if (value !== old) return value
      notes.warn(`GKE has retired ${old}, so ${name}_service is read as ${old}/kubernetes.`)
      return `${old}/kubernetes`
    },
  }
}

const basicAuthentication: Unmapped = {
  ...retired('GKE removed the basic authentication of master_auth in version 1.19'),
  secret: true,
}
const secrets = block({
  enabled: required(bool),
  rotation_config: block({ enabled: required(bool), rotation_interval: text }),
})
const components = at('componentConfig.enableComponents', texts)

/** The arguments of `google_container_cluster` for add-ons, observability and security. */
export const clusterFeatureFields: Fields = {
  logging_service: service('logging'),
  monitoring_service: service('monitoring'),
  enable_legacy_abac: resets(at('legacyAbac.enabled', bool)),
  enable_shielded_nodes: at('shieldedNodes.enabled', bool),
  enable_kubernetes_alpha: bool,
  enable_tpu: bool,
  addons_config: addonsConfig,
  cluster_autoscaling: at('autoscaling', clusterAutoscaling),
  vertical_pod_autoscaling: enabled,
  pod_autoscaling: block({ hpa_profile: text }),
  logging_config: block({ enable_components: required(components) }),
  monitoring_config: block({
    enable_components: components,
    advanced_datapath_observability_config: block({
      enable_metrics: required(bool),
      enable_relay: required(bool),
      relay_mode: legacy(text),
    }),
    managed_prometheus: at(
      'managedPrometheusConfig',
      block({ enabled: required(bool), auto_monitoring_config: block({ scope: text }) }, { presenceMatters: true }),
    ),
  }),
  managed_opentelemetry_config: beta(block({ scope: text })),
  managed_machine_learning_diagnostics_config: beta(enabled),
  notification_config: block({
    pubsub: block({ enabled: required(bool), topic: text, filter: block({ event_type: texts }) }),
  }),
  cost_management_config: enabled,
  resource_usage_export_config: resets(
    block({
      enable_network_egress_metering: bool,
      enable_resource_consumption_metering: at('consumptionMeteringConfig.enabled', { ...bool, onByDefault: true }),
      bigquery_destination: block({ dataset_id: text }),
    }),
  ),
  workload_identity_config: block({ workload_pool: text, identity_namespace: legacy(at('workloadPool', text)) }),
  master_auth: block(
    {
      client_certificate_config: block({ issue_client_certificate: required(bool) }),
      username: basicAuthentication,
      password: basicAuthentication,
      client_certificate: output,
      client_key: { ...output, secret: true },
      cluster_ca_certificate: output,
    },
    {
      read: (auth) => (auth.clientCertificateConfig ? auth : undefined),
      write: ({ clientCertificateConfig }) => ({ clientCertificateConfig }),
    },
  ),
  anonymous_authentication_config: block({ mode: text }),
  authenticator_groups_config: block(
    { security_group: text },
    { sets: 'enabled', read: (config) => (config.securityGroup ? config : undefined) },
  ),
  binary_authorization: resets(
    block(
      { evaluation_mode: text, enabled: bool },
      { write: (config) => (config.evaluationMode ? without(config, 'enabled') : config) },
    ),
    'enabled',
  ),
  enable_binary_authorization: legacy(at('binaryAuthorization.enabled', bool)),
  confidential_nodes: confidentialNodes,
  database_encryption: block({ state: text, key_name: text }),
  enable_k8s_beta_apis: block({ enabled_apis: texts }),
  enterprise_config: block({ desired_tier: text, cluster_tier: output }),
  fleet: resets(
    block({
      project: text,
      membership_type: text,
      membership: output,
      membership_id: output,
      membership_location: output,
      pre_registered: output,
    }),
  ),
  identity_service_config: block({ enabled: bool }),
  mesh_certificates: block({ enable_certificates: required(bool) }),
  rbac_binding_config: block({
    enable_insecure_binding_system_authenticated: bool,
    enable_insecure_binding_system_unauthenticated: bool,
  }),
  secret_manager_config: secrets,
  secret_sync_config: secrets,
  security_posture_config: block({ mode: text, vulnerability_mode: text }),
  user_managed_keys_config: block({
    aggregation_ca: text,
    cluster_ca: text,
    etcd_api_ca: text,
    etcd_peer_ca: text,
    control_plane_disk_encryption_key: text,
    gkeops_etcd_backup_encryption_key: text,
    service_account_signing_keys: texts,
    service_account_verification_keys: texts,
    control_plane_disk_encryption_key_versions: output,
  }),
  node_pool_auto_config: block({
    resource_manager_tags: resourceManagerTags,
    network_tags: block({ tags: required(texts) }, { presenceMatters: true }),
    node_kubelet_config: block({ insecure_kubelet_readonly_port_enabled: readonlyPort }),
    linux_node_config: block({ cgroup_mode: text, node_kernel_module_loading: kernelModuleLoading }),
  }),
  node_pool_defaults: block({
    node_config_defaults: block({
      logging_variant: loggingVariant,
      insecure_kubelet_readonly_port_enabled: at('nodeKubeletConfig.insecureKubeletReadonlyPortEnabled', readonlyPort),
      containerd_config: containerdConfig,
      gcfs_config: enabled,
    }),
  }),
  pod_security_policy_config: retired('Kubernetes removed PodSecurityPolicy in version 1.25'),
  cluster_telemetry: beta(block({ type: text })),
  protect_config: beta(block({ workload_vulnerability_mode: text, workload_config: block({ audit_mode: text }) })),
  tpu_config: beta(block({ enabled: required(bool), use_service_networking: bool, ipv4_cidr_block: output })),
  workload_alts_config: beta(block({ enable_alts: required(bool) })),
}
