import { z } from 'zod'
import { int32, int64 } from '../../core/body'
import { commonFields, ignored, keptAsSent, labels, resourceName, unlessEmpty } from '../fields'

const links = z.array(z.string()).transform(unlessEmpty).optional()
const sizeGb = int64.refine((size) => Number(size) >= 1 && Number(size) <= 65_536, 'Must be between 1 and 65536.')

export const diskBody = z.strictObject({
  ...commonFields,
  zone: ignored,
  region: ignored,
  users: ignored,
  labelFingerprint: ignored,
  sizeGb: sizeGb.optional(),
  type: z.string().optional(),
  sourceImage: z.string().optional(),
  labels: labels.optional(),
  licenses: links,
  replicaZones: links,
  resourcePolicies: links,
  physicalBlockSizeBytes: int64.default('4096'),
  provisionedIops: int64.optional(),
  provisionedThroughput: int64.optional(),
  ...keptAsSent(
    'accessMode',
    'architecture',
    'diskEncryptionKey',
    'enableConfidentialCompute',
    'guestOsFeatures',
    'sourceSnapshot',
  ),
})

export const attachedDiskBody = z.strictObject({
  kind: ignored,
  index: ignored,
  type: z.enum(['PERSISTENT', 'SCRATCH']).default('PERSISTENT'),
  mode: z.enum(['READ_WRITE', 'READ_ONLY']).default('READ_WRITE'),
  interface: z.enum(['SCSI', 'NVME']).default('SCSI'),
  boot: z.boolean().default(false),
  autoDelete: z.boolean().default(false),
  deviceName: z.string().optional(),
  source: z.string().optional(),
  initializeParams: z
    .strictObject({
      diskName: resourceName.optional(),
      description: z.string().optional(),
      diskSizeGb: sizeGb.optional(),
      diskType: z.string().optional(),
      sourceImage: z.string().optional(),
      labels: labels.optional(),
      licenses: links,
      resourcePolicies: links,
    })
    .optional(),
})

const nodeAffinity = z.strictObject({
  key: z.string(),
  operator: z.enum(['IN', 'NOT_IN']),
  values: z.array(z.string()).min(1),
})

export const instanceBody = z.strictObject({
  ...commonFields,
  zone: ignored,
  fingerprint: ignored,
  labelFingerprint: ignored,
  params: ignored,
  machineType: z.string(),
  labels: labels.optional(),
  deletionProtection: z.boolean().default(false),
  canIpForward: z.boolean().default(false),
  resourcePolicies: links,
  disks: z.array(attachedDiskBody).refine((disks) => disks[0]?.boot, 'The first disk must be a boot disk.'),
  networkInterfaces: z
    .array(
      z.strictObject({
        kind: z.string().optional(),
        name: z.string().optional(),
        network: z.string().optional(),
        subnetwork: z.string().optional(),
        networkIP: z.ipv4().optional(),
        ...keptAsSent('accessConfigs', 'aliasIpRanges', 'nicType', 'stackType', 'queueCount'),
      }),
    )
    .min(1, 'At least one network interface is required.'),
  scheduling: z
    .strictObject({
      onHostMaintenance: z.enum(['MIGRATE', 'TERMINATE']).default('MIGRATE'),
      automaticRestart: z.boolean().default(true),
      preemptible: z.boolean().default(false),
      provisioningModel: z.enum(['STANDARD', 'SPOT']).default('STANDARD'),
      nodeAffinities: z.array(nodeAffinity).transform(unlessEmpty).optional(),
      minNodeCpus: int32.optional(),
      ...keptAsSent('instanceTerminationAction', 'availabilityDomain', 'maxRunDuration'),
    })
    .prefault({}),
  metadata: z
    .strictObject({
      kind: z.string().default('compute#metadata'),
      fingerprint: ignored,
      items: z
        .array(z.strictObject({ key: z.string(), value: z.string().optional() }))
        .transform(unlessEmpty)
        .optional(),
    })
    .prefault({}),
  ...keptAsSent(
    'advancedMachineFeatures',
    'confidentialInstanceConfig',
    'displayDevice',
    'guestAccelerators',
    'hostname',
    'keyRevocationActionType',
    'minCpuPlatform',
    'networkPerformanceConfig',
    'reservationAffinity',
    'serviceAccounts',
    'shieldedInstanceConfig',
    'tags',
  ),
})
