import { beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { ComputeProject, DAILY_SNAPSHOTS, REGION, ZONE } from '@/test/support/compute'
import { computeForFile } from '@/test/support/compute-for-file'
import { ManualClock, TestEmulator } from '@/test/support/emulator'

const { project } = await computeForFile()

const POLICY = `${REGION}/resourcePolicies/policy`
const HOUR_MS = 3_600_000
const snapshots = (fields: object) => ({
  snapshotSchedulePolicy: { ...DAILY_SNAPSHOTS.snapshotSchedulePolicy, ...fields },
})
const hours = (fields: object = {}) => ({
  instanceSchedulePolicy: {
    vmStartSchedule: { schedule: '30 7 * * MON-FRI' },
    vmStopSchedule: { schedule: '0 19 * * 1-5' },
    ...fields,
  },
})
const links = (...names: string[]) => ({ resourcePolicies: names.map((name) => `${REGION}/resourcePolicies/${name}`) })

test.each([
  [
    snapshots({ schedule: { weeklySchedule: { dayOfWeeks: [{ day: 'monday', startTime: '1:00' }] } } }),
    {
      snapshotSchedulePolicy: {
        schedule: { weeklySchedule: { dayOfWeeks: [{ day: 'MONDAY', startTime: '01:00', duration: 'PT14400S' }] } },
      },
    },
  ],
  [
    snapshots({
      retentionPolicy: { maxRetentionDays: 3 },
      snapshotProperties: { storageLocations: ['US'], guestFlush: false },
    }),
    snapshots({
      retentionPolicy: { onSourceDiskDelete: 'KEEP_AUTO_SNAPSHOTS' },
      snapshotProperties: { storageLocations: ['us'], guestFlush: false },
    }),
  ],
  [hours(), hours({ timeZone: 'UTC' })],
  [{ diskConsistencyGroupPolicy: {}, workloadPolicy: null }, { diskConsistencyGroupPolicy: {} }],
  [
    { workloadPolicy: { type: 'HIGH_THROUGHPUT', acceleratorTopology: '1x72' } },
    { workloadPolicy: { acceleratorTopologyMode: 'AUTO_CONNECT' } },
  ],
])('%j reads back in canonical form', async (sent, read) => {
  await project.addPolicy('policy', sent)
  expect(await project.get(POLICY)).toMatchObject(read)
})

test.each([
  [{}, /Exactly one of/],
  [{ ...DAILY_SNAPSHOTS, diskConsistencyGroupPolicy: {} }, /Exactly one of/],
  [snapshots({ schedule: {} }), /Exactly one of the hourly/],
  [snapshots({ schedule: { dailySchedule: { daysInCycle: 1, startTime: '04:20' } } }), /whole hour/],
  [snapshots({ schedule: { hourlySchedule: { hoursInCycle: 24, startTime: '04:00' } } }), /hoursInCycle/],
  [snapshots({ snapshotProperties: { storageLocations: ['us', 'eu'] } }), /At most one/],
  [snapshots({ snapshotProperties: { labels: { Tier: 'gold' } } }), /Label key 'Tier'/],
  [hours({ vmStartSchedule: { schedule: '* * * * *' } }), /once an hour/],
  [hours({ vmStartSchedule: { schedule: '0 25 * * *' } }), /cron/],
  [hours({ timeZone: 'America/Springfield' }), /timeZone/],
  [hours({ startTime: '2031-02-01T00:00:00Z', expirationTime: '2031-01-01T00:00:00Z' }), /after startTime/],
  [{ instanceSchedulePolicy: {} }, /At least one/],
  [{ groupPlacementPolicy: { availabilityDomainCount: 9 } }, /equal to 8/],
  [{ groupPlacementPolicy: { maxDistance: 2, gpuTopology: '1x72' } }, /together/],
  [{ workloadPolicy: { type: 'HIGH_AVAILABILITY', maxTopologyDistance: 'BLOCK' } }, /HIGH_THROUGHPUT/],
])('%j is refused', async (fields, message) => {
  expect(await project.beta.refusal('POST', `${REGION}/resourcePolicies`, { name: 'policy', ...fields })).toMatch(
    message,
  )
})

test('v1 neither takes nor shows the fields of beta, and its patches keep them', async () => {
  const groupPlacementPolicy = { collocation: 'COLLOCATED', maxDistance: 2 }
  await expect(project.addPolicy('policy', { groupPlacementPolicy })).rejects.toThrow(/Unknown name/)
  await project.beta.addPolicy('policy', { groupPlacementPolicy })
  await project.call('PATCH', POLICY, { description: 'edited' })
  expect((await project.get(`${REGION}/resourcePolicies`)).items[0].groupPlacementPolicy).toEqual({
    collocation: 'COLLOCATED',
  })
  expect(await project.beta.get(POLICY)).toMatchObject({ description: 'edited', groupPlacementPolicy })
})

describe('patch', () => {
  const snapshotProperties = { guestFlush: true, labels: { a: '1', b: '2' } }
  beforeEach(() => project.addPolicy('policy', { description: 'old', ...snapshots({ snapshotProperties }) }))

  test('replaces the cycle and merges the rest', async () => {
    const schedule = { hourlySchedule: { hoursInCycle: 6, startTime: '00:00' } }
    await project.call('PATCH', POLICY, {
      snapshotSchedulePolicy: { schedule, snapshotProperties: { labels: { a: null, c: '3' } } },
    })
    const { snapshotSchedulePolicy } = await project.get(POLICY)
    expect(Object.keys(snapshotSchedulePolicy.schedule)).toEqual(['hourlySchedule'])
    expect(snapshotSchedulePolicy.snapshotProperties).toEqual({ guestFlush: true, labels: { b: '2', c: '3' } })
  })

  test('with a mask, replaces or clears the masked fields and no others', async () => {
    const body = {
      snapshotSchedulePolicy: { retentionPolicy: { maxRetentionDays: 5 }, snapshotProperties: { labels: { c: '3' } } },
    }
    await project.call(
      'PATCH',
      `${POLICY}?updateMask=description,snapshotSchedulePolicy.snapshotProperties.labels`,
      body,
    )
    const policy = await project.get(POLICY)
    expect(policy.description).toBeUndefined()
    expect(policy.snapshotSchedulePolicy.retentionPolicy).toBeUndefined()
    expect(policy.snapshotSchedulePolicy.snapshotProperties).toEqual({ guestFlush: true, labels: { c: '3' } })
  })

  test.each([
    [snapshots({ snapshotProperties: { guestFlush: true } }), /guest_flush/],
    [snapshots({ snapshotProperties: { storageLocations: ['eu'] } }), /storageLocations/],
    [{ snapshotSchedulePolicy: null, diskConsistencyGroupPolicy: {} }, /snapshotSchedulePolicy is not supported/],
    [{ name: 'other' }, /name/],
  ])('refuses %j', async (body, message) => {
    expect(await project.refusal('PATCH', POLICY, body)).toMatch(message)
  })
})

describe('attachments', () => {
  test.each([
    [ZONE, {}],
    [REGION, { replicaZones: [ZONE, 'zones/us-central1-b'] }],
  ])('a disk in %s holds its policy until it is detached', async (scope, fields) => {
    const disk = `${scope}/disks/data`
    await project.addPolicy('policy')
    await project.call('POST', `${scope}/disks`, { name: 'data', ...fields })
    await project.call('POST', `${disk}/addResourcePolicies`, links('policy'))
    expect((await project.get(disk)).resourcePolicies).toEqual([project.link(POLICY)])
    expect(await project.refusal('POST', `${disk}/addResourcePolicies`, links('policy'))).toMatch(/already attached/)
    expect(await project.refusal('DELETE', POLICY)).toMatch(/^resourceInUseByAnotherResource.*disks\/data/)
    await project.call('POST', `${disk}/removeResourcePolicies`, links('policy'))
    expect(await project.refusal('POST', `${disk}/removeResourcePolicies`, links('policy'))).toMatch(/not attached/)
    expect(await project.refusal('DELETE', POLICY)).toBe('accepted')
  })

  test('must suit their holder', async () => {
    await project.addGroup(1)
    await project.addVm('vm', { group: 'hosts' })
    await project.addPolicy('backups')
    await project.addPolicy('spread', { groupPlacementPolicy: { availabilityDomainCount: 2 } })
    for (const name of ['days', 'nights']) await project.addPolicy(name, hours())
    await project.call('POST', 'zones/us-east1-b/disks', { name: 'far' })
    const attach = (holder: string, ...names: string[]) =>
      project.refusal('POST', `${holder}/addResourcePolicies`, links(...names))
    expect(await attach('zones/us-east1-b/disks/far', 'backups')).toMatch(/same project and region/)
    expect(await attach(`${ZONE}/disks/vm`, 'backups', 'days')).toMatch(/at most 1 in one call/)
    expect(await attach(`${ZONE}/instances/vm`, 'backups')).toMatch(/cannot be attached/)
    expect(await attach(`${ZONE}/instances/vm`, 'spread')).toMatch(/Sole-tenant/)
    expect(await attach(`${ZONE}/instances/vm`, 'days', 'nights')).toMatch(/at most 1 of/)
  })
})

test('an instance schedule stops and starts its VMs, follows edits, and expires', async () => {
  const clock = new ManualClock('2027-03-01T12:00:00Z')
  const timed = await TestEmulator.start({ clock })
  onTestFinished(() => timed.close())
  const own = new ComputeProject(timed)
  const statusAfter = async (elapsedHours: number) => {
    clock.advance(elapsedHours * HOUR_MS)
    return (await own.get(`${ZONE}/instances/vm`)).status
  }
  await own.addVm('vm')
  await own.addPolicy('policy', hours({ timeZone: 'Europe/Berlin', expirationTime: '2027-03-03T00:00:00Z' }))
  await own.call('POST', `${ZONE}/instances/vm/addResourcePolicies`, links('policy'))
  expect(await statusAfter(5.9)).toBe('RUNNING')
  expect(await statusAfter(0.1)).toBe('TERMINATED')
  expect(await statusAfter(13)).toBe('RUNNING')
  await own.call('PATCH', POLICY, { instanceSchedulePolicy: { vmStopSchedule: { schedule: '0 22 * * *' } } })
  expect(await statusAfter(12)).toBe('RUNNING')
  expect(await statusAfter(17)).toBe('TERMINATED')
  const policy = await own.get(POLICY)
  expect(policy.status).toBe('EXPIRED')
  expect(policy.resourceStatus.instanceSchedulePolicy).toEqual({ lastRunStartTime: '2027-03-02T13:00:00.000-08:00' })
})
