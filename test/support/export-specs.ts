import fc from 'fast-check'
import { some } from './arbitraries'
import { autopilotSpec, standardSpec } from './cluster-specs'
import { groupManifest, groupSpecs, templateManifest, templateSpecs } from './node-group-specs'
import { patchSpecs } from './patch-specs'
import { OFFICE_HOURS, policyIn } from './policies'

/** Text that a careless writer would turn into HCL. */
export const awkwardText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'"\\\n\r\t$%{}#', '${', '%{', '$${', '<<EOT', '/*', '\u2028', '\uFEFF'),
      fc.string({ unit: 'grapheme-composite', maxLength: 3 }),
    ),
    { maxLength: 8 },
  )
  .map((parts) => parts.join('').normalize())

const snapshots = fc.record({
  schedule: fc.constantFrom(
    { hourlySchedule: { hoursInCycle: 6, startTime: '0:00' } },
    { dailySchedule: { daysInCycle: 1, startTime: '04:00' } },
    { weeklySchedule: { dayOfWeeks: ['MONDAY', 'FRIDAY'].map((day) => ({ day, startTime: '22:00' })) } },
  ),
  retentionPolicy: fc.constantFrom(
    null,
    { maxRetentionDays: 7 },
    { maxRetentionDays: 1, onSourceDiskDelete: 'APPLY_RETENTION_POLICY' },
  ),
  snapshotProperties: some({
    labels: fc.constantFrom({}, { for: '', constructor: 'a' }),
    storageLocations: fc.constant(['us']),
    guestFlush: fc.boolean(),
    chainName: fc.constant('chain'),
  }),
})

const policySpecs = fc.oneof(
  { arbitrary: fc.record({ snapshotSchedulePolicy: snapshots }), weight: 2 },
  fc.constantFrom(
    OFFICE_HOURS,
    {
      instanceSchedulePolicy: {
        vmStopSchedule: { schedule: '0 19 * * *' },
        expirationTime: '2091-01-01T00:00:00+01:00',
      },
    },
    { groupPlacementPolicy: { collocation: 'COLLOCATED', vmCount: 2 } },
    { groupPlacementPolicy: { availabilityDomainCount: 3 } },
    { workloadPolicy: { type: 'HIGH_THROUGHPUT', maxTopologyDistance: 'BLOCK' } },
    { diskConsistencyGroupPolicy: {} },
  ),
)

/** Manifests of every kind, for a project. */
export const projectContents = fc
  .tuple(
    templateSpecs,
    groupSpecs,
    policySpecs,
    patchSpecs,
    fc.oneof(standardSpec, standardSpec, autopilotSpec),
    awkwardText,
  )
  .map(([template, group, policy, patch, cluster, description]) => (project: string) => [
    templateManifest(project, template),
    ...['c2', 'c2-next'].map((name) => templateManifest(project, { nodeType: 'c2-node-60-240' }, name)),
    groupManifest(project, group),
    policyIn(project, { ...policy, description }),
    { kind: 'PatchDeployment', project, name: 'patches', spec: patch },
    {
      kind: 'Cluster',
      project,
      location: 'us-central1',
      name: 'main',
      spec: { releaseChannel: { channel: 'REGULAR' }, ...cluster },
    },
  ])
