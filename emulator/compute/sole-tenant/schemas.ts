import { z } from 'zod'
import { int32, stringMap } from '../../core/body'
import { commonFields, ignored, unlessEmpty } from '../fields'

export const LARGEST_GROUP = 100

const nodeCount = int32.pipe(
  z
    .number()
    .min(0, 'Must be greater than or equal to 0')
    .max(LARGEST_GROUP, `Must be less than or equal to ${LARGEST_GROUP}`),
)

export const templateBody = z.strictObject({
  ...commonFields,
  region: ignored,
  statusMessage: ignored,
  nodeType: z.string().optional(),
  nodeTypeFlexibility: z
    .strictObject({ cpus: z.string().optional(), memory: z.string().optional(), localSsd: z.string().optional() })
    .optional(),
  nodeAffinityLabels: stringMap.transform(unlessEmpty).optional(),
  serverBinding: z
    .strictObject({
      type: z
        .enum(['RESTART_NODE_ON_ANY_SERVER', 'RESTART_NODE_ON_MINIMAL_SERVERS'])
        .default('RESTART_NODE_ON_ANY_SERVER'),
    })
    .prefault({}),
  cpuOvercommitType: z.enum(['NONE', 'ENABLED']).optional(),
  accelerators: z
    .array(z.strictObject({ acceleratorType: z.string().min(1), acceleratorCount: int32.pipe(z.number().min(1)) }))
    .transform(unlessEmpty)
    .optional(),
  disks: z
    .array(
      z.strictObject({
        diskType: z.literal('local-ssd', "Must be 'local-ssd'."),
        diskCount: int32.pipe(z.literal([16, 24], 'Must be 16 or 24.')),
        diskSizeGb: int32.pipe(z.literal(375, 'Must be 375.')).default(375),
      }),
    )
    .transform(unlessEmpty)
    .optional(),
})

/** `13:00-5` is Google's other spelling of `08:00`. */
function isWindowStart(text: string): boolean {
  const [, hour, offset = '0'] = /^([01]?\d|2[0-3]):00([-+]\d{1,2})?$/.exec(text) ?? []
  return hour !== undefined && (Number(hour) + Number(offset)) % 4 === 0
}

export const groupBody = z.strictObject({
  ...commonFields,
  zone: ignored,
  size: ignored,
  fingerprint: ignored,
  nodeTemplate: z.string(),
  locationHint: z.string().optional(),
  autoscalingPolicy: z
    .strictObject({
      mode: z.enum(['OFF', 'ON', 'ONLY_SCALE_OUT']).default('OFF'),
      minNodes: nodeCount.default(0),
      maxNodes: nodeCount.optional(),
    })
    .prefault({}),
  maintenancePolicy: z.enum(['DEFAULT', 'RESTART_IN_PLACE', 'MIGRATE_WITHIN_NODE_GROUP']).default('DEFAULT'),
  maintenanceInterval: z.enum(['AS_NEEDED', 'RECURRENT', 'PERIODIC']).default('AS_NEEDED'),
  maintenanceWindow: z
    .strictObject({
      startTime: z.string().refine(isWindowStart, 'Must be one of 00:00, 04:00, 08:00, 12:00, 16:00 or 20:00 in UTC.'),
      maintenanceDuration: ignored,
    })
    .transform(({ startTime }) => ({ startTime, maintenanceDuration: { seconds: '14400' } }))
    .optional(),
  shareSettings: z
    .strictObject({
      shareType: z.enum(['LOCAL', 'ORGANIZATION', 'SPECIFIC_PROJECTS']).default('LOCAL'),
      projectMap: z
        .record(z.string(), z.strictObject({ projectId: z.string() }))
        .transform(unlessEmpty)
        .optional(),
      projects: z.array(z.string()).transform(unlessEmpty).optional(),
      folderMap: z
        .record(z.string(), z.strictObject({ folderId: z.string() }))
        .transform(unlessEmpty)
        .optional(),
    })
    .prefault({}),
})
