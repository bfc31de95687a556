import { expect, test } from 'vitest'
import type { Run } from '@/lib/common/run'
import { getOverview } from '@/lib/services/overview'
import { snapshotsAt, useFleet, ZONE } from '../support/fleet'
import { addVms, arrangePatchFault } from '../support/patch-fleet'
import { QUICK, runWhen } from '../support/runs'

const fleet = useFleet({ timing: QUICK })
const { group, template, policy, patches, cluster, pool } = fleet
const N2 = { nodeType: 'n2-node-80-640' }
const GROUP = `zones/${ZONE}/nodeGroups/hosts`

/** The ids of the runs that Home counts as not put right. */
async function open(): Promise<string[]> {
  const { runtime, actor } = fleet.app
  const { failedRuns } = await getOverview(runtime, actor, { project: fleet.project, refresh: true })
  return failedRuns.items.map(({ id }) => id)
}

/** Applies a plan, of which the first write below `path` fails. */
async function failing(input: object, path?: string): Promise<Run> {
  const { app, project } = fleet
  const plan = 'changes' in input ? (input as never) : await app.plan(input)
  await app.cloud.arrange({ kind: 'failed-operation', project, path, count: 1 })
  const run = await app.finish(await app.start(plan))
  expect(run.status).toBe('failed')
  return run
}

const rest = (run: Run) => fleet.call('POST', `/runs/${run.id}/remainder`)

test('a failed edit outlasts an unrelated one, and ends when its field is given another value on purpose', async () => {
  await fleet.givenGroup()
  const run = await failing(group({ size: 3 }))
  await fleet.app.converge(group({ description: 'Unrelated' }))
  expect(await open()).toEqual([run.id])
  await fleet.app.converge(group({ size: 2 }))
  expect(await open()).toEqual([])
})

test('a run that failed on one of two resources is put right by the rest, however often that fails first', async () => {
  const first = await failing([template(N2), policy(snapshotsAt('04:00'))], 'nodeTemplates')
  const second = await failing(await rest(first))
  expect(await open()).toEqual([second.id, first.id])
  await fleet.app.apply(await rest(second))
  expect(await open()).toEqual([])
  expect((await fleet.call('GET', `/runs?project=${fleet.project}&status=failed`)).items).toMatchObject([
    { isPutRight: true },
    { isPutRight: true },
  ])
})

test('a revert puts right a run whose failed part it never touches', async () => {
  const run = await failing([template(N2), policy(snapshotsAt('04:00'))], 'nodeTemplates')
  await fleet.app.apply(await fleet.revert(run))
  expect(await open()).toEqual([])
})

test('an edit, a create and a delete are put right outside Plumbline, and stay so', async () => {
  await fleet.givenGroup()
  await fleet.google.addTemplate('old')
  const edit = await failing(group({ size: 3 }))
  const create = await failing(template(N2, 'new'))
  const removal = await failing(template(undefined, 'old'))
  await fleet.google.call('POST', `${GROUP}/addNodes`, { additionalNodeCount: 1 })
  expect(await open()).toEqual([removal.id, create.id, edit.id])
  await fleet.google.call('POST', `${GROUP}/addNodes`, { additionalNodeCount: 1 })
  await fleet.google.addTemplate('new')
  await fleet.google.call('DELETE', 'regions/us-central1/nodeTemplates/old')
  expect(await open()).toEqual([])
  await fleet.google.addTemplate('old')
  expect(await open()).toEqual([])
})

test("a failed delete stays while its resource is edited, or can't be read", async () => {
  await fleet.givenGroup()
  const run = await failing(group(undefined))
  await fleet.app.converge(group({ description: 'Still here' }))
  await fleet.app.cloud.arrange({ kind: 'api-disabled', project: fleet.project })
  expect(await open()).toEqual([run.id])
})

test('attaching another disk does not stand in for the one that failed', async () => {
  await Promise.all([fleet.addDisk('a'), fleet.addDisk('b')])
  const attached = (...names: string[]) => policy({ attachments: names.map((name) => `zones/${ZONE}/disks/${name}`) })
  await fleet.app.converge(policy(snapshotsAt('04:00')))
  const run = await failing(attached('a'))
  await fleet.app.converge(attached('b'))
  expect(await open()).toEqual([run.id])
  await fleet.app.converge(attached('a', 'b'))
  expect(await open()).toEqual([])
})

test('a pool whose upgrade stopped half way is not put right by reading as upgraded', async () => {
  await fleet.app.converge(cluster({ nodePools: [{ name: 'workers', nodeCount: 3, version: '1.34' }] }))
  const run = await failing(pool({ version: '1.35' }))
  await fleet.app.converge(pool({ management: { autoRepair: true }, upgradeSettings: { maxSurge: 2 } }))
  expect(await open()).toEqual([run.id])
  await fleet.app.apply(await fleet.app.plan({ actions: [{ type: 'finish-node-upgrade', id: run.steps[0].changeId }] }))
  expect(await open()).toEqual([])
})

test('a failed patch job is put right by patching its VMs, and not by a dry run or an edit', async () => {
  const { app, project } = fleet
  await addVms(app.cloud, project, [{ name: 'web' }])
  await app.converge(
    patches({ instanceFilter: { all: true }, oneTimeSchedule: { executeTime: '2091-01-01T00:00:00Z' } }),
  )
  const action = { type: 'run-patches', id: `projects/${project}/patchDeployments/patches` }
  await arrangePatchFault(app.cloud, project, { instance: 'web', count: 1 })
  const run = await app.finish(await app.start(await app.plan({ actions: [action] })))
  await app.apply(await app.plan({ actions: [{ ...action, dryRun: true }] }))
  await app.converge(patches({ description: 'Unrelated' }))
  expect(await open()).toEqual([run.id])
  await app.apply(await app.plan({ actions: [{ type: 'rerun-failed-patches', id: run.steps[0].operation }] }))
  expect(await open()).toEqual([])
})

test('a failed soak is put right by passing it, and not by the settings alone', async () => {
  const { app } = fleet
  await fleet.givenGroup()
  const plan = await app.plan({ resources: [group({ description: 'Ours' })], stages: [{ name: 'all', soak: '3s' }] })
  const run = await app.start(plan)
  await runWhen(app, run, ({ stages }) => stages?.[0].status === 'soaking')
  await fleet.google.beta.call('PATCH', GROUP, { description: 'Theirs' })
  expect((await app.finish(run)).error).toMatchObject({ code: 'soak_failed' })
  await fleet.google.beta.call('PATCH', GROUP, { description: 'Ours' })
  expect(await open()).toEqual([run.id])
  await app.apply(await rest(run))
  expect(await open()).toEqual([])
})

test('what a run did before the failure does not count, although that run ends later', async () => {
  const { app } = fleet
  await fleet.givenGroup()
  const stages = [
    { name: 'first', match: [`projects/${fleet.project}/${GROUP}`] },
    { name: 'last', hold: true },
  ]
  const earlier = await app.start(await app.plan({ resources: [group({ size: 2 }), template(N2, 'new')], stages }))
  await runWhen(app, earlier, (run) => run.stages?.[1].status === 'held')
  const run = await failing(group({ size: 3 }))
  await app.api('POST', `/runs/${earlier.id}/promote`, {})
  expect((await app.finish(earlier)).status).toBe('succeeded')
  expect(await open()).toEqual([run.id])
})

test('what a run did after the failure counts, although the failed run ends later', async () => {
  const { app, project } = fleet
  await fleet.givenGroup()
  await app.cloud.arrange({ kind: 'failed-operation', project, path: 'addNodes', count: 1 })
  await app.cloud.arrange({ kind: 'slow-operation', project, path: 'resourcePolicies', durationMs: 2_000 })
  const run = await app.start(await app.plan([group({ size: 3 }), policy(snapshotsAt('04:00'))]))
  await runWhen(app, run, ({ steps }) => steps.some(({ status }) => status === 'failed'))
  await app.converge(group({ size: 2 }))
  expect((await app.finish(run)).status).toBe('failed')
  expect(await open()).toEqual([])
})
