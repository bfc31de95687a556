import { expect, test } from 'vitest'
import { DAY, HOUR } from '@/lib/common/time'
import { cloudReader } from '@/lib/engine/cloud-reader'
import { recordEarlierNodes } from '@/lib/inventory/hosts/earlier'
import type { HostRow } from '@/lib/inventory/reports/host-rows'
import type { Site } from '@/lib/inventory/site'
import { loadSite, saveSite } from '@/lib/inventory/sync/stored-site'
import { Syncer } from '@/lib/inventory/sync/syncer'
import type { Cloud } from '@/lib/resources/model/cloud'
import type { ChangeContext } from '@/lib/resources/model/context'
import { nodeGroup } from '@/lib/resources/node-group'
import { processorsOf } from '@/lib/resources/node-template/cores'
import { refFromId } from '@/lib/resources/registry'
import { resetEmulator, recordDemoHosts } from '@/lib/services/emulator'
import { listTables } from '@/lib/store/backup/tables'
import { hostsOf } from '@/lib/store/hosts'
import { removeSites } from '@/lib/store/sites'
import { ComputeProject } from '../support/compute'
import { ManualClock } from '../support/emulator'
import { useFleet, ZONE } from '../support/fleet'

const START = new Date().toISOString()
const clock = new ManualClock(START)
const t = useFleet({ clock })
const GROUP = `zones/${ZONE}/nodeGroups/hosts`
const report = (query = '') => t.call('GET', `/reports/hosts?project=${t.project}&refresh=true${query}`)
const rows = async (query = ''): Promise<HostRow[]> => (await report(query)).items
const states = async () => (await rows()).map(({ state, inUse }) => `${state} ${inUse}`)

test("cores are Google's figures, and never half the vCPUs", () => {
  const types = ['n2-node-80-640', 'm1-node-160-3844', 'c3-node-176-704', 'n2d-node-224-1792', 'c4-node-192-384']
  expect(types.map((type) => processorsOf(type)?.cores)).toEqual([48, 88, 112, undefined, undefined])
})

test('a server stays in the history, though no sync saw it, and outlives its group and the cache', async () => {
  await t.givenGroup({ size: 2 })
  const servers = (await t.google.nodes()).map(({ serverId }) => serverId).sort()
  await t.app.converge(t.group({ size: 1 }))
  await t.app.converge(t.group(undefined))
  const history = await rows()
  expect(history.map(({ serverId }) => serverId).sort()).toEqual(servers)
  expect(history).toMatchObject(Array(2).fill({ cores: 48, inUse: false, capacity: null }))
  expect(await rows(`&month=${history[0].firstSeenAt.slice(0, 7)}`)).toHaveLength(2)
  expect(await rows('&month=2020-01')).toEqual([])

  const { store } = t.app.runtime
  await t.call('GET', '/reports/hosts')
  await removeSites(store, [t.project])
  expect((await t.call('GET', `/reports/hosts?q=${t.project}`)).items).toEqual(history)
  expect(await rows()).toEqual(history)
  expect((await listTables(store)).map(({ name }) => name)).toContain('hosts')
})

test("what can't be read ends no server's use", async () => {
  await t.google.addGroup(1)
  expect(await states()).toEqual(['in-use true'])
  for (const [fault, says] of [
    [
      { kind: 'missing-permission', permission: 'compute.nodeGroups.get' },
      /of `hosts \(us-central1-a\)` .*compute\.nodeGroups\.get/,
    ],
    [{ kind: 'missing-permission', permission: 'compute.nodeGroups.list' }, /denied access/],
    [{ kind: 'unreachable-zone', zone: ZONE }, /did not answer/],
  ] as const) {
    await t.app.cloud.arrange({ ...fault, project: t.project })
    expect(await report()).toMatchObject({
      items: [{ state: 'unknown', inUse: true, capacity: null }],
      warnings: [{ message: expect.stringMatching(says) }],
    })
    expect(JSON.stringify(await t.call('GET', `/resources?project=${t.project}`))).not.toContain('physical servers')
    await t.app.cloud.clearFaults()
  }
  expect(await states()).toEqual(['in-use true'])
})

test("VMs are remembered, and a limited member neither sees nor finds a guest's", async () => {
  const guest = new ComputeProject(t.app.cloud)
  await t.google.addGroup(1, { shareSettings: { shareType: 'ORGANIZATION' } })
  await t.google.addVm('ours', { group: 'hosts' })
  await guest.addVm('visitor', { group: 'hosts' })
  expect(await rows('&q=visitor')).toMatchObject([{ capacity: { free: { cpus: 76, memoryGb: 624 } } }])
  await guest.call('DELETE', `zones/${ZONE}/instances/visitor`)
  const [ours, visitor] = [`${t.project}/zones/${ZONE}/instances/ours`, `${guest.id}/zones/${ZONE}/instances/visitor`]
  expect(await rows()).toMatchObject([{ vms: [`projects/${ours}`], earlierVms: [`projects/${visitor}`] }])

  const { token } = await t.app.addMember('operator', { projects: [t.project] })
  const seen = async (rest: string) => (await t.app.api('GET', `/reports/hosts${rest}`, undefined, token)).body
  expect((await seen('')).items).toMatchObject([{ vms: [`projects/${ours}`], earlierVms: [], hiddenVms: 1 }])
  expect(await seen('?q=visitor')).toMatchObject({ items: [], total: 0 })
  expect(await seen('.csv')).toMatch(/"ours",,"1"/)
})

test("a search for a VM doesn't find its letters in a server's id, but finds the id's start", async () => {
  const serverId = '7f3a9cdb41e25068a1c47e90b35f62d8'
  const groups = { [`projects/${t.project}/${GROUP}`]: [{ serverId }] }
  await recordEarlierNodes(t.app.runtime.store, { project: t.project, at: '2020-01-10T00:00:00.000Z', groups })
  for (const q of ['db', '7f3a9']) expect(await rows(`&q=${q}`)).toEqual([])
  for (const q of [serverId, '7F3A9C', 'hosts']) expect(await rows(`&q=${q}`)).toMatchObject([{ serverId }])
})

test('maintenance is shown, refused with its reason, and started early', async () => {
  await t.google.addGroup(2, { maintenanceInterval: 'RECURRENT' }, { nodeType: 'c2-node-60-240' })
  // Longer than the four random characters that end a node's name.
  await t.google.addVm('ledger', { group: 'hosts', machine: 'c2-standard-8' })
  const start = (input = {}) => ({
    actions: [{ type: 'start-maintenance', id: `projects/${t.project}/${GROUP}`, ...input }],
  })
  const refusal = async (input = {}) => (await t.app.problems(start(input)))[0].message
  expect(await refusal()).toMatch(/No node of `hosts` has maintenance/)

  await t.google.call('POST', `${GROUP}/simulateMaintenanceEvent`)
  const coming = await rows('&state=maintenance')
  const [busy, empty] = coming.sort((a, b) => b.vms.length - a.vms.length)
  expect(await refusal({ nodes: ['other'] })).toMatch(/has no node "other". Choose `hosts-/)
  expect(await refusal({ startTime: '2020-01-01T00:00:00Z' })).toMatch(/has passed/)
  expect(await refusal({ startTime: '2999-01-01T00:00:00Z' })).toMatch(/must be before/)

  const plan = await t.app.plan(start({ nodes: [busy.node] }))
  expect(plan.changes[0].harm[0]).toMatch(/Moves 1 VM \(`ledger`\) live to another physical server/)
  await t.app.apply(plan)
  expect(await rows('&q=ledger&state=released')).toMatchObject([{ serverId: busy.serverId, earlierVms: busy.vms }])
  expect(await rows('&q=ledger&state=in-use')).toMatchObject([{ node: busy.node, vms: busy.vms, maintenance: null }])

  await t.app.apply(await t.app.plan(start({ startTime: new Date(clock.now() + DAY).toISOString() })))
  clock.advance(DAY + HOUR / 2)
  expect(await refusal({ nodes: [empty.node] })).toMatch(/already begun/)
  expect(await t.google.refusal('POST', `${GROUP}/performMaintenance`, { nodes: [empty.node] })).toMatch(/rescheduled/)
  clock.advance(HOUR)
  expect(await states()).toEqual(['in-use true', 'in-use true', 'released false', 'released false'])
})

test('a server that came back, to another group, was not held in between, and an unread one still may be', async () => {
  const listed = (day: string, group?: string) =>
    recordEarlierNodes(t.app.runtime.store, {
      project: t.project,
      at: `2020-${day}T00:00:00.000Z`,
      groups: group ? { [`projects/${t.project}/zones/${ZONE}/nodeGroups/${group}`]: [{ serverId: 'one' }] } : {},
    })
  await listed('01-10', 'first')
  await listed('02-10')
  await listed('04-10', 'second')
  await t.app.cloud.arrange({ kind: 'missing-permission', permission: 'compute.nodeGroups.list', project: t.project })
  const { items, choices } = await report('&group=first')
  expect(items).toMatchObject([{ resource: expect.stringMatching(/second$/), state: 'unknown' }])
  expect(choices.month.slice(0, 4)).toEqual(['2020-01', '2020-02', '2020-04', '2020-05'])
  expect(choices.month.at(-1)).toBe(new Date().toISOString().slice(0, 7))
  expect(await t.call('GET', `/reports/hosts.csv?project=${t.project}`)).toMatch(/"2020-02-10T[^"]+\/2020-04-10T/)
})

test("a failed delete keeps what was read of a group's servers, and its call needs no list of nodes", async () => {
  const id = await t.givenGroup()
  await rows()
  const plan = await t.app.plan(t.group(undefined))
  await t.app.cloud.arrange({ kind: 'failed-operation', project: t.project })
  expect((await t.app.finish(await t.app.start(plan))).status).toBe('failed')
  expect(await hostsOf(t.app.runtime.store, t.project)).toMatchObject([{ capacity: { total: { cpus: 80 } } }])

  await t.app.cloud.arrange({ kind: 'missing-permission', permission: 'compute.nodeGroups.get', project: t.project })
  const context = { cloud: cloudReader(t.app.runtime.gcp), ref: refFromId(id), target: { size: 1 } } as ChangeContext
  expect(await nodeGroup.delete(context)).toMatchObject([{ summary: 'Delete node group `hosts`', leaves: [] }])
})

test('on a cache of 0.1.0, every report says what has not been read', async () => {
  await t.google.addGroup(1)
  await t.google.addVm('db', { group: 'hosts' })
  await t.app.converge(t.cluster({ initialNodeCount: 1 }))
  await rows()
  const { store } = t.app.runtime
  const newer = ['snapshots', 'patchResults', 'osInventories', 'vulnerabilityReports', 'outlooks', 'hosts']
  const older = (all: object) =>
    Object.fromEntries(Object.entries(all).filter(([key]) => ![...newer, 'exceptions', 'refreshedAt'].includes(key)))
  const site = (await loadSite(store, t.project))!
  await saveSite(store, { ...older(site), readAt: older(site.readAt) } as unknown as Site)
  const cached = (name: string) => t.call('GET', `/reports/${name}?project=${t.project}`)
  const unread = (what: string) => [{ message: expect.stringMatching(`^The ${what} of .* not been read yet`) }]
  expect(await cached('hosts')).toMatchObject({ items: [], warnings: unread('physical servers') })
  expect(await cached('hosts.csv')).toContain('not been read yet')
  expect(await cached('backups')).toMatchObject({ warnings: unread('snapshots') })
  expect(await cached('upgrades')).toMatchObject({
    items: [{ support: 'unknown' }],
    warnings: unread('upgrade details'),
  })
  expect(await cached('hardening')).toMatchObject({ total: 19, warnings: [] })
  expect(await cached('patching')).toMatchObject({ warnings: unread('patch results') })
  expect(await report()).toMatchObject({ total: 1, warnings: [] })
})

test("a deleted project's servers are given up", async () => {
  await t.google.addGroup(1)
  await rows()
  const { store } = t.app.runtime
  const cloud = { pages: async () => [{ projects: [{ projectId: t.project, state: 'DELETE_REQUESTED' }] }] }
  await new Syncer({ store, newCloud: () => cloud as unknown as Cloud, intervalMs: HOUR }).findProjects()
  expect((await t.call('GET', `/reports/hosts?q=${t.project}`)).items).toMatchObject([{ state: 'released' }])
})

// Last, since it drops every project.
test('the built-in demo has a month of servers, one given up, and maintenance to come', async () => {
  const { runtime, actor } = t.app
  clock.advance(Date.parse(START) - clock.now())
  await resetEmulator(runtime, actor, true)
  // With no store, recording anything would throw.
  const outside = { ...runtime.settings.target, builtIn: false }
  await recordDemoHosts({ settings: { ...runtime.settings, target: outside } } as typeof runtime)
  const demo = async (): Promise<HostRow[]> => (await t.call('GET', '/reports/hosts?q=acme-')).items
  const story = (all: HostRow[]) =>
    all.map(({ resource, state, firstSeenAt, maintenance, absences }) => {
      const days = Math.round((clock.now() - Date.parse(firstSeenAt)) / DAY)
      return `${resource.split('/').at(-1)} ${state} ${days} ${maintenance?.status ?? ''}${absences.join()}`.trim()
    })
  const first = await demo()
  expect([...new Set(story(first))].sort()).toEqual([
    'eu-dedicated in-use 30',
    'licensed-sql in-use 30',
    'payments in-use 12',
    'payments in-use 30',
    'payments released 30',
    'staging-hosts in-use 30',
    'warehouse in-use 30 PENDING',
  ])
  expect(first.at(-1)?.earlierVms).toContain('projects/acme-prod/zones/us-central1-b/instances/payments-1')
  const kept = (await hostsOf(runtime.store, 'acme-prod')).filter(({ releasedAt }) => releasedAt)
  await recordDemoHosts(runtime)
  expect(await hostsOf(runtime.store, 'acme-prod')).toEqual(expect.arrayContaining(kept))
})
