import { flagAt } from '@/lib/common/paths'
import { hostMaintenanceFields, inSection, networkTag, REPLACE, scopesField, serviceAccount } from '../gke/declarations'
import { suggestAccelerators, suggestImages, suggestMachineTypes } from '../gke/machines'
import { DEFAULT_SCOPES } from '../gke/scopes'
import { field, WITH_ITS_LIST } from '../model/builders'
import { isZero } from '../model/equality'
import type { ChangeRule, Field } from '../model/field'
import { LABEL_RULES, matching, type Check } from '../model/schemas'

export const recreating = (call: string): ChangeRule => ({ by: 'call', call, disruption: 'restarts-nodes' })

const kubernetesKey = matching(
  /^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/,
  'must be a Kubernetes name like tier or example.com/tier.',
)
const kubernetesValue = matching(
  /^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$/,
  'must have at most 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end.',
)

const RESERVED_METADATA =
  `cluster-location cluster-name cluster-uid configure-sh containerd-configure-sh enable-os-login
  gci-ensure-gke-docker gci-metrics-enabled gci-update-strategy instance-template kube-env startup-script user-data
  disable-address-manager windows-startup-script-ps1 common-psm1 k8s-node-setup-psm1 install-ssh-psm1
  user-profile-psm1`.split(/\s+/)

const metadataKey: Check<string> = (key) =>
  RESERVED_METADATA.includes(key)
    ? 'must not be one that GKE reserves for itself. Use a DaemonSet to set nodes up.'
    : matching(/^[\w-]{1,127}$/, 'has at most 127 letters, digits, hyphens and underscores.')(key)

const imageType: Check<string> = (text) => {
  const image = text.toUpperCase()
  if (!/^(COS|UBUNTU|WINDOWS_LTSC|WINDOWS_SAC)$/.test(image)) return undefined
  return `${image} runs Docker, which GKE removed in version 1.24. Use ${image}_CONTAINERD.`
}

const machine: Field[] = [
  field.text({
    path: 'config.machineType',
    label: 'Machine type',
    help: 'The size of each node.',
    serverDefault: 'e2-medium',
    suggest: suggestMachineTypes,
    check: matching(/^([a-z][a-z0-9]*(-[a-z0-9]+)+)?$/, 'must be a name like e2-standard-4.'),
    change: recreating('machine'),
  }),
  field.text({
    path: 'config.diskType',
    label: 'Boot disk type',
    help: 'Newer machine series take only Hyperdisk.',
    serverDefault: 'pd-balanced',
    suggest: async () => ['pd-balanced', 'pd-ssd', 'pd-standard', 'hyperdisk-balanced'].map((value) => ({ value })),
    check: matching(/^((pd|hyperdisk)-[a-z-]+)?$/, 'must be a name like pd-balanced, pd-ssd or hyperdisk-balanced.'),
    change: recreating('machine'),
  }),
  field.number({
    path: 'config.diskSizeGb',
    label: 'Boot disk size',
    help: 'Holds the system, container images and ephemeral storage.',
    unit: 'GB',
    min: 10,
    max: 65_536,
    serverDefault: 100,
    change: recreating('machine'),
  }),
  field.text({
    path: 'config.imageType',
    label: 'Node image',
    help: 'The operating system of the nodes.',
    serverDefault: 'COS_CONTAINERD',
    suggest: suggestImages,
    check: imageType,
    spelling: (text) => text.toUpperCase(),
    change: recreating('imageType'),
  }),
  field.toggle({
    path: 'config.spot',
    label: 'Spot VMs',
    help: 'Much cheaper, and Google can take them away at any moment.',
    change: REPLACE,
  }),
  field.toggle({
    path: 'config.preemptible',
    label: 'Preemptible VMs',
    help: 'The older form of Spot: nodes also stop after 24 hours.',
    shownWhen: (spec) => !flagAt(spec, 'config.spot') || flagAt(spec, 'config.preemptible'),
    change: REPLACE,
  }),
]

const hardware: Field[] = [
  field.rows({
    path: 'config.accelerators',
    label: 'GPUs',
    help: 'Attached to every node.',
    itemLabel: 'GPU',
    columns: [
      field.text({
        path: 'acceleratorType',
        label: 'Type',
        help: 'Like nvidia-tesla-t4.',
        required: true,
        suggest: suggestAccelerators,
        change: WITH_ITS_LIST,
      }),
      field.number({
        path: 'acceleratorCount',
        label: 'Per node',
        help: 'How many each node gets.',
        required: true,
        min: 1,
        int64: true,
        change: WITH_ITS_LIST,
      }),
    ],
    // An update can't tell an empty list from none.
    change: ({ after }) => (isZero(after) ? REPLACE : recreating('accelerators')),
  }),
  field.number({
    path: 'config.localSsdCount',
    label: 'Local SSDs',
    help: 'Scratch disks of 375 GB on each node. Their data goes with the node.',
    min: 0,
    max: 32,
    change: REPLACE,
  }),
  field.number({
    path: 'config.ephemeralStorageConfig.localSsdCount',
    label: 'Local SSDs for ephemeral storage',
    help: 'They hold container images and emptyDir volumes in place of the boot disk. Uses the beta API.',
    min: 0,
    max: 32,
    change: REPLACE,
  }),
  ...hostMaintenanceFields('config.hostMaintenancePolicy', REPLACE),
  field.text({
    path: 'config.minCpuPlatform',
    label: 'Minimum CPU platform',
    help: 'The oldest processor that nodes may run on.',
    placeholder: 'Intel Cascade Lake',
    change: REPLACE,
  }),
  field.text({
    path: 'config.nodeGroup',
    label: 'Sole-tenant node group',
    help: "Runs the nodes on this group's hosts.",
    change: REPLACE,
  }),
  field.toggle({
    path: 'config.gvnic.enabled',
    label: 'Google virtual NIC',
    help: 'A network driver with higher bandwidth.',
    change: recreating('gvnic'),
  }),
  field.toggle({
    path: 'config.gcfsConfig.enabled',
    label: 'Image streaming',
    help: 'Starts containers before their images have been pulled in full.',
    change: recreating('gcfsConfig'),
  }),
]

const marks: Field[] = [
  field.map({
    path: 'config.labels',
    label: 'Kubernetes labels',
    help: 'For node selectors and affinity. Running nodes get them in place.',
    rules: { key: kubernetesKey, value: kubernetesValue },
    googleAddsKeys: true,
    change: { by: 'call', call: 'labels' },
  }),
  field.rows({
    path: 'config.taints',
    label: 'Taints',
    help: 'Keep away the pods that do not tolerate them.',
    itemLabel: 'taint',
    columns: [
      field.text({
        path: 'key',
        label: 'Key',
        help: 'Like dedicated.',
        required: true,
        check: kubernetesKey,
        change: WITH_ITS_LIST,
      }),
      field.text({
        path: 'value',
        label: 'Value',
        help: 'May be empty.',
        check: kubernetesValue,
        change: WITH_ITS_LIST,
      }),
      field.choice({
        path: 'effect',
        label: 'Effect',
        help: 'NO_EXECUTE also evicts running pods.',
        required: true,
        options: [
          { value: 'NO_SCHEDULE', label: 'No schedule' },
          { value: 'PREFER_NO_SCHEDULE', label: 'Prefer no schedule' },
          { value: 'NO_EXECUTE', label: 'No execute' },
        ],
        change: WITH_ITS_LIST,
      }),
    ],
    change: { by: 'call', call: 'taints' },
  }),
  field.list({
    path: 'config.tags',
    label: 'Network tags',
    help: 'For firewall rules and routes.',
    check: networkTag,
    max: 64,
    change: { by: 'call', call: 'tags' },
  }),
  field.map({
    path: 'config.resourceLabels',
    label: 'Resource labels',
    help: "On the nodes' VMs, for billing. Changing them recreates every node.",
    rules: LABEL_RULES,
    googleAddsKeys: true,
    change: recreating('resourceLabels'),
  }),
  field.map({
    path: 'config.metadata',
    label: 'VM metadata',
    help: 'Readable by anyone who can see the cluster: keep secrets out of it.',
    rules: { key: metadataKey },
    googleAddsKeys: true,
    change: REPLACE,
  }),
]

const security: Field[] = [
  field.text({
    path: 'config.serviceAccount',
    label: 'Service account',
    help: 'The identity of the nodes. "default" is the Compute Engine default account.',
    serverDefault: 'default',
    check: serviceAccount,
    change: REPLACE,
  }),
  scopesField({ path: 'config.oauthScopes', serverDefault: DEFAULT_SCOPES, change: REPLACE }),
  field.choice({
    path: 'config.workloadMetadataConfig.mode',
    label: 'Metadata that pods see',
    help: "GKE's metadata server is the default in a cluster with Workload Identity, and needs it.",
    options: [
      { value: 'GKE_METADATA', label: 'GKE metadata server' },
      { value: 'GCE_METADATA', label: "The node's own metadata" },
    ],
    alsoAccepts: ['MODE_UNSPECIFIED'],
    satisfiedBy: (live, wanted) =>
      wanted === 'MODE_UNSPECIFIED' || (live === 'GKE_METADATA') === (wanted === 'GKE_METADATA'),
    change: recreating('workloadMetadataConfig'),
  }),
  field.toggle({
    path: 'config.shieldedInstanceConfig.enableSecureBoot',
    label: 'Secure boot',
    help: 'Nodes load only signed kernel modules.',
    change: REPLACE,
  }),
  field.toggle({
    path: 'config.shieldedInstanceConfig.enableIntegrityMonitoring',
    label: 'Integrity monitoring',
    help: 'Compares each boot with a known good one.',
    serverDefault: true,
    change: REPLACE,
  }),
]

/** The fields of a pool's `config`, but for the kubelet's and the kernel's. */
export const configFields: Field[] = [
  ...inSection('machine', machine),
  ...inSection('marks', marks),
  ...inSection('security', security),
  ...inSection('hardware', hardware),
]
