import { expect, test } from 'vitest'
import type { HistoryEntry } from '@/lib/services/history'
import { nightlyAt, snapshotsAt, useFleet, ZONE } from '../support/fleet'

const t = useFleet()
const HOSTS = `zones/${ZONE}/nodeGroups/hosts`
const clusterPath = () => `/v1/projects/${t.project}/locations/${ZONE}/clusters/main`
const restore = async (id: string) => t.app.apply(await t.call('POST', '/drift/restore', { id }))

async function history(id: string) {
  const { items } = await t.call('GET', `/history?resource=${id}`)
  return items.map(({ type, action, fields }: HistoryEntry) =>
    `${action ?? type} ${fields.map(({ path }) => path)}`.trim(),
  )
}

test('drift gathers over runs, and covers only what was applied', async () => {
  await t.givenGroup({ description: 'first' })
  await t.app.converge(t.group({ maintenanceWindow: { startTime: '04:00' } }))
  await t.google.call('PATCH', HOSTS, {
    description: 'theirs',
    maintenanceWindow: { startTime: '08:00' },
    maintenancePolicy: 'RESTART_IN_PLACE',
  })
  expect(await t.drift()).toEqual([
    'hosts.description: "first" -> "theirs"',
    'hosts.maintenanceWindow.startTime: "04:00" -> "08:00"',
  ])
})

test('a run that names other fields leaves drift as it is, and a restore touches only the drift', async () => {
  const id = await t.givenGroup({ description: 'first' })
  await t.google.call('PATCH', HOSTS, { description: 'theirs', maintenancePolicy: 'RESTART_IN_PLACE' })
  await t.app.converge(t.group({ size: 2 }))
  expect(await t.drift()).toEqual(['hosts.description: "first" -> "theirs"'])
  await restore(id)
  expect(await t.google.get(HOSTS)).toMatchObject({
    description: 'first',
    maintenancePolicy: 'RESTART_IN_PLACE',
    size: 2,
  })
  expect(await t.drift()).toEqual([])
})

test('accepting drift sends nothing, and the accepted value is watched from then on', async () => {
  const id = await t.givenGroup({ description: 'first' })
  await t.list()
  await t.google.call('PATCH', HOSTS, { description: 'theirs' })
  await t.list()
  const sent = (await t.app.writes(t.project)).length
  await t.call('POST', '/drift/accept', { id })
  expect([await t.drift(), (await t.app.writes(t.project)).length]).toEqual([[], sent])
  expect((await t.app.api('POST', '/drift/accept', { id })).status).toBe(409)
  expect((await t.call('GET', `/audit?project=${t.project}&action=drift.`)).items).toMatchObject([
    { action: 'drift.accept', target: id, detail: { paths: ['description'] } },
  ])

  await t.google.call('PATCH', HOSTS, { description: 'again' })
  expect(await t.drift()).toEqual(['hosts.description: "theirs" -> "again"'])
  expect(await history(id)).toEqual([
    'changed description',
    'accepted description',
    'changed description',
    'create description,nodeTemplate,size',
  ])
})

test('a field that was cleared drifts when someone sets it', async () => {
  await t.givenGroup({ description: 'first' })
  await t.app.converge(t.group({ description: null }))
  await t.google.call('PATCH', HOSTS, { description: 'theirs' })
  expect(await t.drift()).toEqual(['hosts.description: null -> "theirs"'])
})

test('a resource deleted elsewhere is drift until it is restored or that is accepted', async () => {
  const id = await t.givenGroup({ description: 'first', size: 2 })
  await t.google.call('DELETE', HOSTS)
  expect(await t.drift()).toEqual(['hosts deleted'])
  await restore(id)
  expect(await t.google.get(HOSTS)).toMatchObject({ description: 'first', size: 2 })
  expect(await t.drift()).toEqual([])

  await t.google.call('DELETE', HOSTS)
  await t.list()
  await t.call('POST', '/drift/accept', { id })
  expect((await t.list('&kind=NodeGroup')).items).toEqual([])
  expect((await history(id)).filter((entry: string) => entry === 'deleted')).toHaveLength(2)
})

test('what Plumbline never applied has a history, and no drift', async () => {
  await t.list()
  await t.google.addGroup(1, { description: 'a' })
  await t.list()
  await t.google.call('PATCH', HOSTS, { description: null })
  expect(await t.drift()).toEqual([])
  await t.google.call('DELETE', HOSTS)
  expect(await t.drift()).toEqual([])
  expect(await history(`projects/${t.project}/${HOSTS}`)).toEqual(['deleted', 'changed description', 'created'])
})

test("Plumbline's own changes are never drift, nor changes from outside", async () => {
  const weekly = { schedule: { weeklySchedule: { dayOfWeeks: [{ day: 'MONDAY', startTime: '04:00' }] } } }
  const id = await t.givenGroup()
  const steps = [
    t.group({ autoscalingPolicy: { mode: 'ON', minNodes: 3, maxNodes: 5 } }),
    t.group({ autoscalingPolicy: { mode: 'OFF' } }),
    t.policy(snapshotsAt('04:00')),
    t.policy({ snapshotSchedulePolicy: weekly }),
    t.patches(nightlyAt(3)),
    t.patches({
      recurringSchedule: { weekly: { dayOfWeek: 'MONDAY' } },
      rollout: { disruptionBudget: { percentage: 20 } },
      instanceFilter: { zones: [ZONE] },
    }),
    t.patches({ paused: true }),
    t.policy(undefined),
  ]
  for (const step of steps) {
    await t.app.converge(step)
    expect(await t.drift(), JSON.stringify(step)).toEqual([])
  }
  expect((await history(id)).map((entry: string) => entry.split(' ')[0])).toEqual(['update', 'update', 'create'])
})

test('a schedule switched to another cycle elsewhere can be restored', async () => {
  await t.app.converge(t.policy(snapshotsAt('04:00')))
  const schedule = { dailySchedule: null, hourlySchedule: { hoursInCycle: 4, startTime: '00:00' } }
  await t.google.call('PATCH', 'regions/us-central1/resourcePolicies/policy', { snapshotSchedulePolicy: { schedule } })
  expect(await t.drift()).not.toEqual([])
  await restore(`projects/${t.project}/regions/us-central1/resourcePolicies/policy`)
  await t.app.expectSettled(t.policy(snapshotsAt('04:00')))
})

test("GKE's upgrades and autoscaling are not drift; an edit of a pool made with its cluster is", async () => {
  const { channels } = await t.app.cloud.get(`/v1/projects/${t.project}/locations/${ZONE}/serverConfig`)
  const oldest = channels.find(({ channel }: { channel: string }) => channel === 'REGULAR').validVersions.at(-1)
  const pool = {
    name: 'workers',
    nodeCount: 1,
    version: oldest,
    autoscaling: { enabled: true, maxNodeCount: 5 },
    config: { labels: { tier: 'web' }, oauthScopes: ['storage-ro'], imageType: 'cos_containerd' },
  }
  await t.app.converge(
    t.cluster({
      releaseChannel: { channel: 'REGULAR' },
      minMasterVersion: oldest,
      resourceLabels: { env: 'a' },
      nodePools: [pool],
    }),
  )
  expect(await t.drift()).toEqual([])
  await t.app.cloud.call('POST', `/emulator${clusterPath()}:autoUpgrade`, {})
  await t.app.cloud.call('POST', `/emulator${clusterPath()}/nodePools/workers:autoUpgrade`, {})
  await t.app.cloud.call('POST', `/emulator${clusterPath()}/nodePools/workers:autoscale`, { nodeCount: 4 })
  expect(await t.drift()).toEqual([])

  await t.app.cloud.call('PUT', `${clusterPath()}/nodePools/workers`, { labels: { labels: { tier: 'db' } } })
  expect(await t.drift()).toEqual(['workers.config.labels: {"tier":"web"} -> {"tier":"db"}'])
})

test('the pool that nodeConfig makes is watched too', async () => {
  await t.app.converge(t.cluster({ initialNodeCount: 1, nodeConfig: { tags: ['web'] } }))
  await t.app.cloud.call('PUT', `${clusterPath()}/nodePools/default-pool`, { tags: { tags: ['db'] } })
  expect(await t.drift()).toEqual(['default-pool.config.tags: ["web"] -> ["db"]'])
})

test("a cluster's new zones move its pools without drift, and its deletion takes them along", async () => {
  await t.app.converge(t.cluster({ nodePools: [{ name: 'workers', nodeCount: 1, locations: [ZONE] }] }))
  await t.app.converge(t.cluster({ locations: [ZONE, 'us-central1-b'] }))
  expect(await t.drift()).toEqual([])
  await t.app.cloud.call('DELETE', clusterPath())
  expect(await t.drift()).toEqual(['main deleted'])
  await restore(`projects/${t.project}/locations/${ZONE}/clusters/main`)
  expect((await t.app.cloud.get(clusterPath())).nodePools).toMatchObject([{ name: 'workers' }])
})

test('what a failed run did get done is not drift', async () => {
  await t.givenGroup({ description: 'first' })
  await t.app.cloud.arrange({ kind: 'failed-operation', path: 'addNodes', project: t.project })
  const run = await t.app.finish(await t.app.start(await t.app.plan(t.group({ description: 'second', size: 3 }))))
  expect([run.status, (await t.google.get(HOSTS)).description]).toEqual(['failed', 'second'])
  expect(await t.drift()).toEqual([])
})
