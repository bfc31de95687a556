import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { hasEnded } from '@/lib/common/run'
import { afterRestore } from '@/lib/common/stage-states'
import { listResources } from '@/lib/services/resource-list'
import { approvePlan, getReview, overrideFreeze, requestReview } from '@/lib/services/reviews'
import { cancelRun } from '@/lib/services/runs'
import { failUnfinishedRuns } from '@/lib/store/runs'
import { startConsole, type TestConsole } from '../support/console'
import { TestEmulator } from '../support/emulator'
import { manifestsIn } from '../support/manifests'
import { skipsPostgres } from '../support/postgres'
import { Replica } from '../support/replica'
import { effectsOf, eventually, projectWithGroup, QUICK, runWhen, statusesOf } from '../support/runs'
import { postgresForFile, scratchFolder } from '../support/stores'

const TIMING = { ...QUICK, lookMs: { shortest: 50, longest: 50 }, promoteGapMs: 400, graceMs: 5_000 }
const postgres = postgresForFile()
let app: TestConsole
beforeAll(async () => {
  app = await startConsole({ timing: TIMING })
})
afterAll(() => app.close())

const stagesOf = (run) => run.stages.map(({ status }) => status).join()
const reaches = (run, wanted: string) => runWhen(app, run, (now) => stagesOf(now) === wanted)
const promote = (run, body = {}, token?: string) => app.api('POST', `/runs/${run.id}/promote`, body, token)
const idOf = (project: string, name: string) => `projects/${project}/regions/us-central1/nodeTemplates/${name}`
const pathOf = (project: string, name: string) => `/compute/v1/${idOf(project, name)}`

/** A template for each stage, named like it: s0, s1 and so on. */
function rollout(project: string, ...stages: object[]) {
  return {
    resources: stages.map((_, index) => manifestsIn(project).template(undefined, `s${index}`)),
    stages: stages.map((stage, index) => ({ name: `s${index}`, match: [idOf(project, `s${index}`)], ...stage })),
  }
}

function freeze(project: string) {
  const always = { from: '2020-01-01T00:00:00Z', to: '2099-01-01T00:00:00Z' }
  return app.api('PUT', '/rules', { rules: [], freezes: [{ ...always, reason: 'Incident', projects: [project] }] })
}

async function start(...stages: object[]) {
  const project = app.newProject()
  const plan = await app.plan(rollout(project, ...stages))
  return { project, plan, run: await app.start(plan) }
}

test('a stage follows the soak before it, past the grace of a scheduled run, and listeners hear each status', async () => {
  const project = app.newProject()
  const plan = await app.plan(rollout(project, { soak: '6s' }, {}))
  const heard = []
  app.runtime.runner.hooks.on('stage', ({ run, stage }) => {
    if (run.planId === plan.id) heard.push(`${stage.name} ${stage.status}`)
  })
  const { body } = await app.api('POST', `/plans/${plan.id}/apply`, { startAt: new Date().toISOString() })
  const { status, stages, steps } = await app.finish(body)
  expect([status, steps.map(({ stage }) => stage)]).toEqual(['succeeded', ['s0', 's1']])
  expect(heard).toEqual(['s0 running', 's0 soaking', 's0 succeeded', 's1 running', 's1 succeeded'])
  expect(Date.parse(steps[1].startedAt) - Date.parse(steps[0].endedAt)).toBeGreaterThanOrEqual(6_000)
  expect(stages[0].lookedAt >= stages[0].soakEndsAt).toBe(true)
})

test('atOnce bounds a stage, whose other changes go on after a failure, and later stages are skipped', async () => {
  const { project, template } = manifestsIn(app.newProject())
  const plan = await app.plan({
    resources: ['a', 'b', 'c', 'z'].map((name) => template(undefined, name)),
    stages: [{ name: 'first', match: ['a', 'b', 'c'].map((name) => idOf(project, name)), atOnce: 1 }, { name: 'last' }],
  })
  await app.cloud.arrange({ kind: 'failed-operation', project, count: 1 })
  const run = await app.finish(await app.start(plan))
  expect([stagesOf(run), statusesOf(run)]).toEqual(['failed,skipped', ['failed', 'succeeded', 'succeeded', 'skipped']])
  expect([1, 2].map((index) => run.steps[index].startedAt >= run.steps[index - 1].endedAt)).toEqual([true, true])
})

test("a soak doesn't pass while the cloud can't be read, and fails with what it then sees", async () => {
  const { project, plan, run } = await start({ soak: '2s' }, {})
  await reaches(run, 'soaking,pending')
  const { id } = await app.cloud.arrange({ kind: 'api-disabled', project, only: 'reads' })
  const blind = await runWhen(
    app,
    run,
    ({ stages: [first] }) =>
      first.status !== 'soaking' || (first.waitingFor && Date.now() > Date.parse(first.soakEndsAt) + 300),
  )
  expect(blind.stages[0]).toMatchObject({ status: 'soaking', waitingFor: expect.stringContaining('readable') })
  await app.cloud.call('DELETE', pathOf(project, 's0'))
  await app.cloud.call('DELETE', `/emulator/v1/faults/${id}`)
  const ended = await app.finish(run)
  expect(ended.error).toMatchObject({ code: 'soak_failed', message: expect.stringContaining('s0') })
  expect([stagesOf(ended), await effectsOf(app, plan)]).toEqual(['failed,skipped', ['applied']])
})

test('promoting takes an operator of all projects, is audited, and never reaches the next held stage', async () => {
  const { run } = await start({}, { hold: true }, { hold: true })
  await reaches(run, 'succeeded,held,pending')
  for (const member of [await app.addMember('viewer'), await app.addMember('operator', { projects: ['elsewhere'] })])
    expect((await promote(run, {}, member.token)).status).toBe(403)
  expect([(await promote(run, { stage: 's2' })).status, (await promote(run, { stage: 'x' })).status]).toEqual([
    409, 422,
  ])
  await Promise.all([promote(run), promote(run)])
  const { stages } = await reaches(run, 'succeeded,succeeded,held')
  expect(Date.parse(stages[2].heldAt) - Date.parse(stages[1].promotedAt)).toBeGreaterThanOrEqual(TIMING.promoteGapMs)
  const retry = await promote(run, { stage: 's1' })
  expect([retry.status, stagesOf(retry.body)]).toEqual([202, 'succeeded,succeeded,held'])
  await promote(run, { stage: 's2' })
  expect([(await app.finish(run)).status, (await promote(run)).status]).toEqual(['succeeded', 409])
  const { items } = (await app.api('GET', '/audit')).body
  expect(items.filter(({ action, target }) => action === 'run.promote' && target.endsWith(run.id))).toHaveLength(2)
})

test.each([
  [[{ soak: '24h' }, {}], 'soaking,pending', 'cancelled,cancelled'],
  [[{}, { hold: true }], 'succeeded,held', 'succeeded,cancelled'],
])('a cancel ends a wait: %j', async (stages, waiting, ending) => {
  const { run } = await start(...stages)
  await reaches(run, waiting)
  expect(await app.runtime.store.query('select * from locks')).toEqual([])
  await cancelRun(app.runtime, app.actor, run.id)
  const ended = await app.finish(run)
  expect([ended.status, stagesOf(ended), statusesOf(ended)]).toEqual(['cancelled', ending, ['succeeded', 'cancelled']])
})

test('a stage that is stale in part, frozen, or no longer allowed to its applier sends nothing', async () => {
  const refusalAfter = async (meanwhile: (project: string, email: string) => Promise<unknown>) => {
    const { project, template, group } = manifestsIn(app.newProject())
    const operator = await app.addMember('operator')
    const plan = await app.plan({
      resources: [template(undefined, 'a'), template(), group({ nodeTemplate: 'n2-80', size: 1 })],
      stages: [{ name: 'all', hold: true }],
    })
    const run = await reaches(await app.start(plan, operator), 'held')
    await meanwhile(project, operator.email)
    await promote(run)
    const { error } = await app.finish(run)
    return [error?.code, (await effectsOf(app, plan)).length]
  }
  expect(
    await Promise.all([
      refusalAfter(async () => undefined),
      refusalAfter((project) => app.converge(manifestsIn(project).template({ nodeType: 'n1-node-96-624' }))),
      refusalAfter(freeze),
      refusalAfter((_, email) => app.api('PUT', `/members/${email}`, { role: 'viewer' })),
    ]),
  ).toEqual([
    [undefined, 3],
    ['stale', 0],
    ['blocked', 0],
    ['forbidden', 0],
  ])
})

test('an approval that lapses under a hold can be given again, and a freeze overridden', async () => {
  const project = app.newProject()
  const plan = await app.plan(rollout(project, {}, { hold: true }))
  const [first, second] = [await app.addMember('approver'), await app.addMember('approver')]
  await requestReview(app.runtime, app.actor, plan.id)
  await approvePlan(app.runtime, first, plan.id)
  const run = await reaches(await app.start(plan), 'succeeded,held')
  await app.api('DELETE', `/members/${first.email}`)
  await freeze(project)
  await overrideFreeze(app.runtime, app.actor, plan.id, 'The fix for the incident')
  expect((await getReview(app.runtime, app.actor, plan.id)).refusal?.code).toBe('approval_required')
  await approvePlan(app.runtime, second, plan.id)
  expect((await app.api('GET', '/metrics')).body).toContain('plumbline_runs_unfinished{status="waiting"} 1')
  await promote(run)
  expect((await app.finish(run)).status).toBe('succeeded')
})

test("drift is tracked during a hold, and the run's end doesn't undo what a later run applied", async () => {
  const { project, group, template } = await projectWithGroup(app)
  const id = `projects/${project}/zones/us-central1-a/nodeGroups/hosts`
  const drift = async () =>
    (await listResources(app.runtime, app.actor, { project, refresh: true })).items.find((one) => one.id === id).drift
  const stages = [
    { name: 'first', match: [id] },
    { name: 'last', hold: true },
  ]
  const run = await app.start(await app.plan({ resources: [group({ size: 2 }), template(undefined, 'z')], stages }))
  await reaches(run, 'succeeded,held')
  await app.cloud.call('POST', `/compute/v1/${id}/addNodes`, { additionalNodeCount: 1 })
  await expect.poll(drift).toMatchObject([{ before: 2, after: 3 }])
  await app.converge(group({ size: 4 }))
  await promote(run)
  expect([(await app.finish(run)).status, await drift()]).toEqual(['succeeded', []])
})

test('after a restore a soak goes on, and no stage starts without a person', async () => {
  const { run } = await start({}, { hold: true }, {})
  await reaches(run, 'succeeded,held,pending')
  expect(await failUnfinishedRuns(app.runtime.store, { code: 'interrupted', message: 'Restored.' })).toBe(0)
  await promote(run)
  const { stages } = await reaches(run, 'succeeded,succeeded,held')
  expect(stages[2].waitingFor).toMatch(/backup/)
  // A second backup, made while the middle stage ran.
  const midway = stages.with(1, { ...stages[1], status: 'running' }).with(2, { ...stages[2], status: 'pending' })
  expect(afterRestore(midway)).toBeUndefined()
  await cancelRun(app.runtime, app.actor, run.id)
})

describe.each(['embedded', 'postgres'])('on %s', (type) => {
  test.skipIf(type === 'postgres' && skipsPostgres)(
    'holds and soaks outlast a kill, and what broke meanwhile fails',
    async () => {
      const cloud = await TestEmulator.start()
      onTestFinished(() => cloud.close())
      const databaseUrl = type === 'postgres' ? (await postgres.newLocation()).url : undefined
      const options = {
        endpoint: cloud.url,
        dataDir: scratchFolder(),
        databaseUrl,
        timing: { leaseMs: 2_000, tickMs: 200 },
      }
      let replica = await Replica.start(options)
      onTestFinished(async () => void (await replica.kill()))
      const when = (id: string, isReady) =>
        eventually(async () => {
          const { body } = await replica.api('GET', `/runs/${id}`)
          return isReady(body) && body
        })
      const begin = async (waiting: string, ...stages: object[]) => {
        const project = cloud.newProject()
        const plan = (await replica.api('POST', '/plans', rollout(project, ...stages))).body
        const { id } = (await replica.api('POST', `/plans/${plan.id}/apply`, {})).body
        await when(id, (run) => stagesOf(run) === waiting)
        return { id, project, plan }
      }
      const held = await begin('succeeded,held', {}, { hold: true })
      const soaking = await begin('soaking,pending', { soak: '3s' }, {})
      await replica.kill()
      await cloud.call('DELETE', pathOf(soaking.project, 's0'))
      replica = await Replica.start(options)

      expect(stagesOf(await when(soaking.id, ({ status }) => hasEnded(status)))).toBe('failed,skipped')
      expect(await effectsOf({ cloud }, held.plan)).toEqual(['applied'])
      await replica.api('POST', `/runs/${held.id}/promote`, {})
      expect(stagesOf(await when(held.id, ({ status }) => hasEnded(status)))).toBe('succeeded,succeeded')
      expect(await effectsOf({ cloud }, held.plan)).toEqual(['applied', 'applied'])
    },
  )
})
