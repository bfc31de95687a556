import type { Json, JsonObject } from '@/lib/common/json'
import { without } from '@/lib/common/paths'
import { withoutGoogleKeys } from '@/lib/resources/model/equality'
import {
  at,
  neverImported,
  converted,
  beta,
  block,
  blocks,
  bool,
  enabled,
  enabledOrOff,
  legacy,
  map,
  number,
  output,
  positive,
  required,
  resets,
  text,
  texts,
  type Argument,
  type Notes,
} from '../mapping/fields'

/** The provider keeps the labels that Google adds out of its state. */
export const labels: Argument = {
  ...map,
  write: (value) => withoutGoogleKeys(value as JsonObject),
}

/** A list that the provider fills from Google when it is empty. */
export const textsOrGoogles: Argument = { ...texts, emptyIsUnset: true }

/** The provider spells this flag "TRUE" or "FALSE", to tell off from unset. */
export const readonlyPort: Argument = {
  ...text,
  read(value, notes) {
    if (!/^(true|false)$/i.test(String(value)))
      notes.problem('insecure_kubelet_readonly_port_enabled must be "TRUE" or "FALSE".')
    return String(value).toUpperCase() === 'TRUE'
  },
  write: (value) => String(value).toUpperCase(),
}

function withoutDocker(value: Json, notes: Notes): Json {
  const image = String(value).toUpperCase()
  if (!/^(COS|UBUNTU|WINDOWS_LTSC|WINDOWS_SAC|CONTAINER_VM|GCI)$/.test(image)) return image
  const successor = `${image.replace(/^(CONTAINER_VM|GCI)$/, 'COS').replace('SAC', 'LTSC')}_CONTAINERD`
  notes.warn(`GKE no longer runs the Docker image ${image}, so image_type is read as ${successor}.`)
  return successor
}

export const imageType: Argument = { ...text, read: withoutDocker }
export const loggingVariant = at('loggingConfig.variantConfig.variant', text)
export const confidentialNodes = block({ enabled: required(bool), confidential_instance_type: text })
export const resourceManagerTags = at('resourceManagerTags.tags', map)

const secret = { gcp_secret_manager_secret_uri: text }

export const containerdConfig = block({
  private_registry_access_config: block({
    enabled: required(bool),
    certificate_authority_domain_config: blocks({
      fqdns: texts,
      gcp_secret_manager_certificate_config: block({ secret_uri: text }),
    }),
  }),
  registry_hosts: blocks({
    server: text,
    hosts: blocks({
      host: text,
      capabilities: texts,
      dial_timeout: text,
      override_path: bool,
      ca: blocks(secret),
      client: blocks({ cert: block(secret), key: block(secret) }),
      header: blocks({ key: text, value: texts }),
    }),
  }),
  writable_cgroups: enabled,
})

const evictionSignals = block({
  imagefs_available: text,
  imagefs_inodes_free: text,
  memory_available: text,
  nodefs_available: text,
  nodefs_inodes_free: text,
  pid_available: text,
})

const kubeletConfig = block({
  allowed_unsafe_sysctls: texts,
  container_log_max_files: positive,
  container_log_max_size: text,
  cpu_cfs_quota: bool,
  cpu_cfs_quota_period: text,
  cpu_manager_policy: text,
  eviction_max_pod_grace_period_seconds: number,
  image_gc_high_threshold_percent: positive,
  image_gc_low_threshold_percent: positive,
  image_maximum_gc_age: text,
  image_minimum_gc_age: text,
  insecure_kubelet_readonly_port_enabled: readonlyPort,
  max_parallel_image_pulls: positive,
  pod_pids_limit: positive,
  single_process_oom_kill: bool,
  eviction_minimum_reclaim: evictionSignals,
  eviction_soft: evictionSignals,
  eviction_soft_grace_period: evictionSignals,
  memory_manager: block({ policy: text }),
  topology_manager: block({ policy: text, scope: text }),
})

const swapSize = block({ swap_size_gib: number, swap_size_percent: number })

export const kernelModuleLoading = block({ policy: text })

const linuxNodeConfig = block({
  cgroup_mode: text,
  sysctls: resets(map),
  transparent_hugepage_defrag: text,
  transparent_hugepage_enabled: text,
  accurate_time_config: block({ enable_ptp_kvm_time_sync: bool }),
  hugepages_config: at('hugepages', block({ hugepage_size_1g: number, hugepage_size_2m: number })),
  node_kernel_module_loading: kernelModuleLoading,
  swap_config: block({
    enabled: bool,
    boot_disk_profile: swapSize,
    ephemeral_local_ssd_profile: swapSize,
    dedicated_local_ssd_profile: block({ disk_count: number }),
    encryption_config: block({ disabled: bool }),
  }),
})

const METADATA_MODES = new Map([
  ['GKE_METADATA_SERVER', 'GKE_METADATA'],
  ['EXPOSE', 'GCE_METADATA'],
])

function metadataMode(value: Json, notes: Notes): Json | undefined {
  const mode = METADATA_MODES.get(String(value))
  notes.warn(
    mode
      ? `node_metadata is retired, and is read as mode = "${mode}".`
      : `node_metadata = "${String(value)}" is left out: GKE has retired metadata concealment.`,
  )
  return mode
}

export const nodeConfig = block(
  {
    machine_type: text,
    image_type: imageType,
    disk_size_gb: positive,
    disk_type: text,
    spot: resets(bool),
    preemptible: resets(bool),
    flex_start: bool,
    max_run_duration: text,
    service_account: text,
    oauth_scopes: textsOrGoogles,
    tags: resets(texts),
    labels: map,
    resource_labels: resets(labels),
    resource_manager_tags: resourceManagerTags,
    metadata: map,
    min_cpu_platform: text,
    node_group: text,
    local_ssd_count: number,
    local_ssd_encryption_mode: text,
    logging_variant: loggingVariant,
    boot_disk_kms_key: text,
    enable_confidential_storage: bool,
    storage_pools: texts,
    gpudirect_strategy: beta(at('gpuDirectConfig.gpuDirectStrategy', text)),
    taint: neverImported(resets(at('taints', blocks({ key: text, value: required(text), effect: text })))),
    guest_accelerator: at(
      'accelerators',
      blocks(
        {
          type: at('acceleratorType', text),
          count: at('acceleratorCount', number),
          gpu_partition_size: text,
          gpu_driver_installation_config: block({ gpu_driver_version: text }),
          gpu_sharing_config: block({ gpu_sharing_strategy: text, max_shared_clients_per_gpu: number }),
        },
        // Modules switch accelerators off with a count of zero, and the provider then sends none.
        { read: (accelerator) => (accelerator.acceleratorCount === 0 ? undefined : accelerator) },
      ),
    ),
    advanced_machine_features: block({
      threads_per_core: required(number),
      enable_nested_virtualization: bool,
      performance_monitoring_unit: text,
    }),
    boot_disk: block({
      disk_type: text,
      size_gb: positive,
      provisioned_iops: positive,
      provisioned_throughput: positive,
    }),
    confidential_nodes: confidentialNodes,
    containerd_config: containerdConfig,
    ephemeral_storage_local_ssd_config: block({ local_ssd_count: required(number), data_cache_count: number }),
    fast_socket: enabledOrOff,
    gcfs_config: enabled,
    gvnic: resets(enabledOrOff),
    kubelet_config: kubeletConfig,
    linux_node_config: linuxNodeConfig,
    local_nvme_ssd_block_config: block({ local_ssd_count: required(number) }),
    reservation_affinity: block({ consume_reservation_type: text, key: text, values: texts }),
    sandbox_config: block({
      type: text,
      sandbox_type: legacy(at('type', converted(text, { read: (type) => String(type).toUpperCase() }))),
    }),
    secondary_boot_disks: blocks({ disk_image: text, mode: text }),
    shielded_instance_config: block({ enable_secure_boot: bool, enable_integrity_monitoring: bool }),
    sole_tenant_config: block({
      min_node_cpus: number,
      node_affinity: at('nodeAffinities', blocks({ key: text, operator: text, values: texts })),
    }),
    windows_node_config: block({ osversion: at('osVersion', text) }),
    workload_metadata_config: block({ mode: text, node_metadata: legacy(at('mode', { ...text, read: metadataMode })) }),
    ephemeral_storage_config: beta(block({ local_ssd_count: required(number) })),
    // The stable provider takes this block too, but neither sends nor reads it.
    host_maintenance_policy: beta(block({ maintenance_interval: text })),
    effective_taints: output,
  },
  {
    // Google repeats the disk's size and type in `bootDisk`.
    write: (config) =>
      without(config, config.diskSizeGb ? 'bootDisk.sizeGb' : '', config.diskType ? 'bootDisk.diskType' : ''),
  },
)
