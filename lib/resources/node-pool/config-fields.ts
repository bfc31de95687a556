import { flagAt } from '@/lib/common/paths'
import { hostMaintenanceFields, inSection, recreating, REPLACE, scopesField, serviceAccount } from '../gke/declarations'
import { suggestAccelerators, suggestImages, suggestMachineTypes } from '../gke/machines'
import { DEFAULT_SCOPES } from '../gke/scopes'
import { field, WITH_ITS_LIST } from '../model/builders'
import { isZero } from '../model/equality'
import type { Field } from '../model/field'
import { matching, type Check } from '../model/schemas'
import { markFields } from './mark-fields'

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
  ...inSection('marks', markFields),
  ...inSection('security', security),
  ...inSection('hardware', hardware),
]
