import fc, { type Arbitrary } from 'fast-check'
import { WEEKDAYS } from '@/lib/common/time'
import { merged, some } from './arbitraries'

/** Named, cleared or left out. */
function optional(fields: Record<string, Arbitrary<unknown>>): Arbitrary<object> {
  const clearable = Object.entries(fields).map(([key, value]) => [key, fc.option(value)])
  return some(Object.fromEntries(clearable))
}

const startTime = fc.constantFrom('0:00', '08:00', '8:00', '23:00')
const day = fc.record({ day: fc.constantFrom(...WEEKDAYS), startTime })

const snapshotSchedulePolicy = merged(
  fc.record({
    schedule: fc.oneof(
      fc.record({ hourlySchedule: fc.record({ hoursInCycle: fc.integer({ min: 1, max: 23 }), startTime }) }),
      fc.record({ dailySchedule: fc.record({ startTime }) }),
      fc.record({
        weeklySchedule: fc.record({ dayOfWeeks: fc.uniqueArray(day, { minLength: 1, selector: (it) => it.day }) }),
      }),
    ),
  }),
  optional({
    retentionPolicy: optional({
      maxRetentionDays: fc.integer({ min: 1, max: 400 }),
      onSourceDiskDelete: fc.constantFrom('KEEP_AUTO_SNAPSHOTS', 'apply_retention_policy'),
    }),
    snapshotProperties: optional({
      labels: fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), fc.constantFrom('', 'x')),
      storageLocations: fc.constantFrom([], ['US'], ['europe-west1']),
      guestFlush: fc.boolean(),
      chainName: fc.constantFrom('', 'chain'),
      region: fc.constant('us-central1'),
    }),
  }),
)

const cron = fc.record({ schedule: fc.constantFrom('0 0 * * *', '30 7 * * mon-fri', '5 1,13 1-7 * 0', '0 * * 6 *') })

const instanceSchedulePolicy = merged(
  optional({
    vmStartSchedule: cron,
    vmStopSchedule: cron,
    timeZone: fc.constantFrom('UTC', 'america/chicago', 'Asia/Kolkata'),
    startTime: fc.constantFrom('2020-01-01T00:00:00Z', '2041-01-01T00:00:00+05:30'),
    expirationTime: fc.constantFrom('2042-01-01T00:00:00.000-08:00'),
  }),
  fc.oneof(fc.record({ vmStartSchedule: cron }), fc.record({ vmStopSchedule: cron })),
)

const acceleratorTopologyMode = fc.constantFrom('AUTO_CONNECT', 'PROVISION_ONLY')

const groupPlacementPolicy = fc.oneof(
  fc.record({ availabilityDomainCount: fc.integer({ min: 1, max: 8 }) }),
  merged(
    fc.constant({ collocation: 'COLLOCATED' }),
    optional({ vmCount: fc.nat(4), tpuTopology: fc.constant('4x4'), sliceCount: fc.nat(2), acceleratorTopologyMode }),
    fc.oneof(optional({ maxDistance: fc.integer({ min: 1, max: 3 }) }), optional({ gpuTopology: fc.constant('1x72') })),
  ),
)

const workloadPolicy = fc.oneof(
  fc.constant({ type: 'HIGH_AVAILABILITY' }),
  merged(
    fc.constant({ type: 'HIGH_THROUGHPUT' }),
    fc.oneof(
      optional({ maxTopologyDistance: fc.constantFrom('CLUSTER', 'block', 'SUBBLOCK') }),
      merged(fc.constant({ acceleratorTopology: '1x72' }), optional({ acceleratorTopologyMode })),
    ),
  ),
)

/** Two valid specs, mostly of one type. */
export function policySpecs(holders: { disks: string[]; instances: string[] }): Arbitrary<[object, object]> {
  const policy = (block: Record<string, Arbitrary<object>>, paths: string[]): Arbitrary<object> =>
    merged(fc.record(block), optional({ description: fc.string(), attachments: fc.shuffledSubarray(paths) }))
  const types = [
    policy({ snapshotSchedulePolicy }, holders.disks),
    policy({ instanceSchedulePolicy }, holders.instances),
    policy({ groupPlacementPolicy }, holders.instances),
    policy({ workloadPolicy }, []),
  ]
  const any = fc.oneof(...types, policy({ diskConsistencyGroupPolicy: fc.constant({}) }, holders.disks))
  return fc.oneof(...[...types, any].map((type) => fc.tuple(type, type)))
}
