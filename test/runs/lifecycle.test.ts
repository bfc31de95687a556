import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { AppError } from '@/lib/common/errors'
import { planRemainder } from '@/lib/services/recovery'
import { applyPlan, cancelRun, getRun, listRuns, watchRun } from '@/lib/services/runs'
import { startConsole, type TestConsole } from '../support/console'
import { manifestsIn } from '../support/manifests'
import { effectsOf, projectWithGroup, QUICK, runWhen, statusesOf } from '../support/runs'

let app: TestConsole
beforeAll(async () => {
  app = await startConsole({ timing: QUICK })
})
afterAll(() => app.close())

const cancel = (run) => cancelRun(app.runtime, app.actor, run.id)

/** Keeps a project's operations from being seen to end, until the returned function is called. */
async function holdOperations(project: string) {
  await app.cloud.arrange({ kind: 'slow-operation', project, durationMs: 1 })
  const { id } = await app.cloud.arrange({ kind: 'rate-limit', project, path: '/operations/' })
  return () => app.cloud.call('DELETE', `/emulator/v1/faults/${id}`)
}

describe('applying', () => {
  test('an empty plan succeeds', async () => {
    const { group } = await projectWithGroup(app)
    expect(await app.apply(await app.plan(group({ size: 1 })))).toMatchObject({ title: 'No changes', steps: [] })
  })

  test('many times at once gives one run', async () => {
    const plan = await app.plan(manifestsIn(app.newProject()).template())
    const runs = await Promise.all([1, 2, 3, 4].map(() => app.start(plan)))
    await app.finish(runs[0])
    expect(new Set([...runs, await app.start(plan)].map(({ id }) => id)).size).toBe(1)
    expect(await effectsOf(app, plan)).toEqual(['applied'])
  })

  test('what destroys needs its own id confirmed', async () => {
    const { group } = await projectWithGroup(app)
    const plan = await app.plan({ ...group(undefined), absent: true })
    const applying = applyPlan(app.runtime, app.actor, plan.id, { confirm: ['hosts'] })
    await expect(applying).rejects.toMatchObject({ code: 'confirmation_required' })
    expect(await effectsOf(app, plan)).toEqual([])
  })

  test('independent changes are under way together', async () => {
    const { project, template } = manifestsIn(app.newProject())
    const plan = await app.plan(Array.from({ length: 200 }, (_, i) => template(undefined, `t-${i}`)))
    const release = await holdOperations(project)
    const run = await app.start(plan)
    await runWhen(app, run, ({ steps }) => steps.every(({ operation, status }) => operation && status === 'running'))
    await release()
    expect((await app.finish(run)).verified).toHaveLength(200)
  })
})

test('a second run waits for the resource, names the first, and is then found stale', async () => {
  const { project, group } = await projectWithGroup(app)
  const [ours, theirs] = [await app.plan(group({ size: 2, description: 'x' })), await app.plan(group({ size: 4 }))]
  const release = await holdOperations(project)
  const first = await app.start(ours)
  await runWhen(app, first, ({ steps }) => steps[0].operation)
  const second = await app.start(theirs)
  await runWhen(app, second, ({ steps }) => steps[0].waitingFor?.includes(first.id))
  await release()
  expect((await app.finish(first)).status).toBe('succeeded')
  expect((await app.finish(second)).error.code).toBe('stale')
  expect(await effectsOf(app, theirs)).toEqual([])
})

describe('cancelling', () => {
  test('sees the call under way through, starts no other, and leaves the rest to plan', async () => {
    const { project, group } = await projectWithGroup(app)
    const plan = await app.plan(group({ size: 2, description: 'x' }))
    const release = await holdOperations(project)
    const run = await app.start(plan)
    await runWhen(app, run, ({ steps }) => steps[0].operation)
    expect(await cancel(run)).toMatchObject({ status: 'running', cancelRequested: true })
    await release()
    const ended = await app.finish(run)
    expect([ended.status, ...statusesOf(ended)]).toEqual(['cancelled', 'succeeded', 'cancelled'])
    const rest = await planRemainder(app.runtime, app.actor, run.id)
    expect(rest.changes[0].calls).toEqual(plan.changes[0].calls.slice(1))
  })

  test('completes a replacement whose delete was sent', async () => {
    const { project, template } = manifestsIn(app.newProject())
    await app.converge(template())
    const release = await holdOperations(project)
    const run = await app.start(await app.plan(template({ description: 'new' })))
    await runWhen(app, run, ({ steps }) => steps[0].operation)
    await cancel(run)
    await release()
    expect(statusesOf(await app.finish(run))).toEqual(['succeeded', 'succeeded'])
    await app.expectSettled(template({ description: 'new' }))
  })

  test('ends a wait for a rate limit, and a wait for another run', async () => {
    const { project, group } = await projectWithGroup(app)
    const plans = [await app.plan(group({ size: 2 })), await app.plan(group({ size: 3 }))]
    await app.cloud.arrange({ kind: 'rate-limit', project, only: 'writes' })
    const runs = []
    for (const plan of plans) runs.push(await runWhen(app, await app.start(plan), ({ steps }) => steps[0].waitingFor))
    for (const run of runs.reverse()) expect((await app.finish(await cancel(run))).status).toBe('cancelled')
    expect(await effectsOf(app, plans[1])).toEqual([])
  })

  test('a run that has ended changes nothing', async () => {
    const run = await app.apply(await app.plan(manifestsIn(app.newProject()).template()))
    expect(await cancel(run)).toEqual(run)
  })
})

describe('a scheduled run', () => {
  const schedule = (plan, inMs: number) =>
    applyPlan(app.runtime, app.actor, plan.id, { startAt: new Date(Date.now() + inMs) })

  test('starts at its time', async () => {
    const run = await app.finish(await schedule(await app.plan(manifestsIn(app.newProject()).template()), 1_000))
    expect(run.status).toBe('succeeded')
    expect(Date.parse(run.steps[0].startedAt)).toBeGreaterThanOrEqual(Date.parse(run.startAt))
  })

  test('holds nothing while it waits, and can be cancelled', async () => {
    const { group } = await projectWithGroup(app)
    const run = await schedule(await app.plan(group({ size: 2 })), 3_600_000)
    await app.converge(group({ size: 3 }))
    expect((await getRun(app.runtime, app.actor, run.id)).status).toBe('queued')
    expect(await app.finish(await cancel(run))).toMatchObject({ status: 'cancelled', steps: [{ status: 'cancelled' }] })
  })

  test('sends nothing if any part has gone stale by then', async () => {
    const { project, template, group } = await projectWithGroup(app)
    const plan = await app.plan([template(undefined, 'other'), group({ size: 2 })])
    app.runtime.runner.hooks.addGate(async (admission) => {
      if (admission.plan.id === plan.id && admission.moment === 'start') await app.converge(group({ size: 3 }))
    })
    const run = await app.finish(await schedule(plan, 1))
    expect([run.projects, run.error.code, ...statusesOf(run)]).toEqual([[project], 'stale', 'skipped', 'skipped'])
  })
})

describe('hooks', () => {
  test.each(['apply', 'start'])('a gate refuses at %s', async (moment) => {
    const plan = await app.plan(manifestsIn(app.newProject()).template())
    app.runtime.runner.hooks.addGate((admission) => {
      if (admission.plan.id === plan.id && admission.moment === moment) throw new AppError('blocked', 'Frozen.')
    })
    const error = await app.start(plan).then(
      async (run) => (await app.finish(run)).error,
      (refusal) => refusal,
    )
    expect(error).toMatchObject({ code: 'blocked', message: 'Frozen.' })
    expect(await effectsOf(app, plan)).toEqual([])
  })

  test('listeners hear each event once, and one that fails holds nothing up', async () => {
    const own = await startConsole({ env: { PLUMBLINE_LOG_LEVEL: 'silent' } })
    onTestFinished(() => own.close())
    const { runner, store } = own.runtime
    const heard = []
    for (const name of ['created', 'ended'] as const) {
      runner.hooks.on(name, async () => void (await store.query('select * from no_such_table')))
      runner.hooks.on(name, (event) => void heard.push([name, event.run.status]))
    }
    await projectWithGroup(own)
    expect(heard).toEqual([
      ['created', 'queued'],
      ['ended', 'succeeded'],
    ])
    expect((await own.api('GET', '/metrics')).body).toContain(
      'plumbline_runs_ended_total{status="succeeded",code=""} 1',
    )
  })
})

test('viewers all see the end, and cost no call to Google', async () => {
  const callsWith = async (viewers: number) => {
    const { project, template } = manifestsIn(app.newProject())
    const run = await app.start(await app.plan(template()))
    const watch = async () => {
      let last
      for await (last of watchRun(app.runtime, app.actor, run.id, app.runtime.stopping));
      return last.status
    }
    expect(new Set(await Promise.all(Array.from({ length: viewers }, watch)))).toEqual(new Set(['succeeded']))
    return (await app.cloud.get(`/emulator/v1/requests?project=${project}`)).items.length
  }
  expect(await callsWith(50)).toBe(await callsWith(1))
})

test('runs are listed newest first, by page, filter and scope', async () => {
  const [one, two] = [manifestsIn(app.newProject()), manifestsIn(app.newProject())]
  const runs = []
  for (const input of [one.template(), [one.template(undefined, 'b'), two.template()], one.template(undefined, 'c')]) {
    runs.unshift(await app.apply(await app.plan(input)))
  }
  const [newest, both, oldest] = runs.map(({ id }) => id)
  const ids = async (query, actor = app.actor) => (await listRuns(app.runtime, actor, query)).items.map(({ id }) => id)
  const { nextPageToken: pageToken } = await listRuns(app.runtime, app.actor, { project: one.project, pageSize: 2 })

  expect(await ids({ project: one.project, pageSize: 2 })).toEqual([newest, both])
  expect(await ids({ project: one.project, pageToken })).toEqual([oldest])
  expect(await ids({ resource: runs[2].verified[0] })).toEqual([oldest])
  expect(await ids({ project: one.project, status: 'failed' })).toEqual([])
  const viewer = { email: 'viewer@example.com', role: 'viewer' as const, projects: [one.project] }
  expect(await ids({}, viewer)).toEqual([newest, oldest])
  expect(await ids({}, { ...viewer, projects: [] })).toEqual([])
  await expect(getRun(app.runtime, viewer, both)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(cancelRun(app.runtime, viewer, newest)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(ids({ pageToken: 'x' })).rejects.toMatchObject({ code: 'bad_request' })
})
