import { z } from 'zod'
import { int32 } from '../../core/body'
import { isTimeZone } from '../../core/time'
import { commonFields, ignored, labels, resourceName, unlessEmpty } from '../fields'
import { isRegion } from '../locations'
import { isCron } from './cron'

const DAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'] as const

function between(least: number, most: number): z.ZodType<number> {
  return int32.pipe(
    z
      .number()
      .min(least, `Must be greater than or equal to ${least}`)
      .max(most, `Must be less than or equal to ${most}`),
  )
}

function countSet(...values: unknown[]): number {
  return values.filter((value) => value !== undefined).length
}

const cycleFields = {
  startTime: z
    .string()
    .regex(/^([01]?\d|2[0-3]):00$/, 'Must be a whole hour in UTC, as HH:00.')
    .transform((time) => time.padStart(5, '0')),
  duration: ignored.transform(() => 'PT14400S').prefault(''),
}

const weekday = z.strictObject({ ...cycleFields, day: z.string().toUpperCase().pipe(z.enum(DAYS)) })

const snapshotSchedulePolicy = z.strictObject({
  schedule: z
    .strictObject({
      hourlySchedule: z.strictObject({ ...cycleFields, hoursInCycle: between(1, 23) }).optional(),
      dailySchedule: z.strictObject({ ...cycleFields, daysInCycle: between(1, 1) }).optional(),
      weeklySchedule: z
        .strictObject({
          dayOfWeeks: z
            .array(weekday)
            .min(1, 'Must hold at least one day.')
            .refine(
              (days) => new Set(days.map(({ day }) => day)).size === days.length,
              'Each day may appear only once.',
            ),
        })
        .optional(),
    })
    .refine(
      (cycles) => countSet(...Object.values(cycles)) === 1,
      'Exactly one of the hourly, daily and weekly schedules must be set.',
    ),
  retentionPolicy: z
    .strictObject({
      maxRetentionDays: int32.pipe(z.number().min(1, 'Must be greater than or equal to 1')).optional(),
      onSourceDiskDelete: z.enum(['KEEP_AUTO_SNAPSHOTS', 'APPLY_RETENTION_POLICY']).default('KEEP_AUTO_SNAPSHOTS'),
    })
    .optional(),
  snapshotProperties: z
    .strictObject({
      labels: labels.optional(),
      storageLocations: z
        .array(
          z
            .string()
            .toLowerCase()
            .refine(
              (place) => ['us', 'eu', 'asia'].includes(place) || isRegion(place),
              'Must be a region or multi-region.',
            ),
        )
        .max(1, 'At most one storage location can be set.')
        .transform(unlessEmpty)
        .optional(),
      guestFlush: z.boolean().optional(),
      chainName: resourceName.or(z.literal('')).optional(),
      region: z.string().optional(),
    })
    .optional(),
})

const vmSchedule = z.strictObject({
  schedule: z.string().refine(isCron, 'Must be a cron expression of five fields that fires at most once an hour.'),
})

const instanceSchedulePolicy = z
  .strictObject({
    vmStartSchedule: vmSchedule.optional(),
    vmStopSchedule: vmSchedule.optional(),
    timeZone: z.string().refine(isTimeZone, 'Must be a name from the IANA time zone database.').default('UTC'),
    startTime: z.iso.datetime({ offset: true }).optional(),
    expirationTime: z.iso.datetime({ offset: true }).optional(),
  })
  .refine(
    (policy) => policy.vmStartSchedule ?? policy.vmStopSchedule,
    'At least one of vmStartSchedule and vmStopSchedule must be set.',
  )
  .refine(
    ({ startTime, expirationTime }) =>
      !startTime || !expirationTime || Date.parse(startTime) < Date.parse(expirationTime),
    {
      path: ['expirationTime'],
      message: 'Must be after startTime.',
    },
  )

const topologyMode = z.enum(['AUTO_CONNECT', 'PROVISION_ONLY'])

const groupPlacementPolicy = z
  .strictObject({
    availabilityDomainCount: between(1, 8).optional(),
    collocation: z.enum(['COLLOCATED', 'UNSPECIFIED_COLLOCATION']).optional(),
    vmCount: int32.pipe(z.number().min(0)).optional(),
    maxDistance: between(1, 3).optional(),
    sliceCount: int32.optional(),
    gpuTopology: z.string().optional(),
    tpuTopology: z.string().optional(),
    acceleratorTopologyMode: topologyMode.optional(),
  })
  .refine((policy) => countSet(policy.maxDistance, policy.gpuTopology) < 2, {
    path: ['maxDistance'],
    message: 'Cannot be set together with gpuTopology.',
  })

const workloadPolicy = z
  .strictObject({
    type: z.enum(['HIGH_AVAILABILITY', 'HIGH_THROUGHPUT']),
    maxTopologyDistance: z.enum(['CLUSTER', 'BLOCK', 'SUBBLOCK']).optional(),
    acceleratorTopology: z.string().optional(),
    acceleratorTopologyMode: topologyMode.optional(),
  })
  .refine(
    (policy) =>
      countSet(policy.maxTopologyDistance, policy.acceleratorTopology) <= (policy.type === 'HIGH_THROUGHPUT' ? 1 : 0),
    'At most one of maxTopologyDistance and acceleratorTopology can be set, and only with HIGH_THROUGHPUT.',
  )
  .transform((policy) =>
    policy.acceleratorTopology ? { acceleratorTopologyMode: 'AUTO_CONNECT' as const, ...policy } : policy,
  )

const blocks = {
  snapshotSchedulePolicy: snapshotSchedulePolicy.optional(),
  instanceSchedulePolicy: instanceSchedulePolicy.optional(),
  groupPlacementPolicy: groupPlacementPolicy.optional(),
  workloadPolicy: workloadPolicy.optional(),
  diskConsistencyGroupPolicy: z.strictObject({}).optional(),
}

export type PolicyBlock = keyof typeof blocks
export const POLICY_BLOCKS = Object.keys(blocks) as PolicyBlock[]

export const policyBody = z
  .strictObject({ ...commonFields, region: ignored, resourceStatus: ignored, ...blocks })
  .refine(
    (policy) => countSet(...POLICY_BLOCKS.map((block) => policy[block])) === 1,
    `Exactly one of ${POLICY_BLOCKS.join(', ')} must be set.`,
  )
