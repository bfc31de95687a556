import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { QuotaRefusal } from '@/lib/gcp/brake'
import { GoogleError } from '@/lib/gcp/errors'
import { createPlan } from '@/lib/services/plans'
import { recentPlanIds } from '@/lib/store/plans'
import { Workers, type WorkerLimits } from '@/lib/workers'
import { startConsole, type TestConsole } from './support/console'

let app: TestConsole
beforeAll(async () => void (app = await startConsole()))
afterAll(() => app.close())

const policy = (project: string, name = 'one') => ({
  kind: 'ResourcePolicy',
  project,
  location: 'us-central1',
  name,
  spec: { groupPlacementPolicy: { availabilityDomainCount: 2 } },
})
const policies = (project: string, count: number) => Array.from({ length: count }, (_, n) => policy(project, `p-${n}`))

function terraform(project: string, count: number) {
  const content = `resource "google_compute_resource_policy" "p" {
    count = ${count}
    name = "p-\${count.index}"
    group_placement_policy { availability_domain_count = 2 }
  }`
  return { files: [{ name: 'main.tf', content }], defaults: { project, region: 'us-central1' } }
}

function limitedTo(limits: Partial<WorkerLimits>, gcp = app.runtime.gcp) {
  const workers = new Workers(gcp, app.runtime.log, limits)
  onTestFinished(() => workers.stop())
  return (request: object) => createPlan({ ...app.runtime, workers }, app.actor, request)
}

const refusal = (message: RegExp) => ({ status: 422, problems: [{ message: expect.stringMatching(message) }] })

test('a worker plans, keeps to the projects of its caller, and finds a plan stale', async () => {
  const project = app.newProject()
  const many = policies(project, 101)
  const plan = await app.plan(many)
  expect(plan.changes).toHaveLength(101)
  expect((await app.api('GET', `/plans/${plan.id}`)).body).toEqual(plan)

  const outsider = await app.addMember('operator', { projects: [app.newProject()] })
  await expect(app.plan(many, outsider)).rejects.toMatchObject({ code: 'forbidden' })

  await app.converge(many[7]!)
  await expect(app.start(plan)).rejects.toMatchObject({ code: 'stale', message: expect.stringContaining('p-7') })
})

test('one thread stays for the next plan, and a spare one ends', async () => {
  const running = new Set()
  const note = (thread) => running.add(thread.once('exit', () => running.delete(thread)))
  process.on('worker', note)
  onTestFinished(() => void process.off('worker', note))
  const plan = limitedTo({ idleMs: 10 })
  const request = { resources: policies(app.newProject(), 101) }
  await Promise.all([plan(request), plan(request)])
  await vi.waitUntil(() => running.size < 2, 30_000)
  await sleep(500)
  const kept = [...running]
  expect(kept).toHaveLength(1)
  await plan(request)
  expect([...running]).toEqual(kept)
}, 90_000)

test("a read that Google's quota refuses fails a worker's plan in Google's words", async () => {
  const error = new GoogleError({ failure: 'rate-limit', words: 'Slow down', httpStatus: 429 })
  const read = () => Promise.reject(new QuotaRefusal(error, () => Promise.resolve()))
  const gcp = { ...app.runtime.gcp, read, actingFor: () => gcp }
  await expect(limitedTo({}, gcp)({ resources: policies(app.newProject(), 101) })).rejects.toMatchObject({
    code: 'google_error',
    message: expect.stringContaining('Slow down'),
  })
})

test('a long body is planned as it was sent', async () => {
  const { files, defaults } = terraform(app.newProject(), 2)
  const comments = { name: 'notes.tf', content: '# é\n'.repeat(20_000) }
  const { status, body } = await app.api('POST', '/plans', { files: [comments, ...files], defaults })
  expect(status).toBe(201)
  expect(body.changes).toMatchObject([{ name: 'p-0' }, { name: 'p-1' }])
})

test('a file of nothing but commas is refused for its first', async () => {
  for (const commas of [','.repeat(2_400_000), ', '.repeat(100_000)]) {
    const files = [{ name: 'a.yaml', content: `a: [${commas}]` }]
    await expect(app.plan({ files })).rejects.toMatchObject(refusal(/Unexpected ,/))
  }
})

test.each([1, 101])('a preview of %i whose caller has gone stops reading, and stores nothing', async (count) => {
  const stored = await recentPlanIds(app.runtime.store, 100)
  const leaving = new AbortController()
  let reads = 0
  const project = app.newProject()
  app.runtime.gcp.onCall(({ request }) => {
    if (!JSON.stringify(request).includes(project)) return
    reads++
    leaving.abort()
  })
  const request = { resources: policies(project, count) }
  await expect(createPlan(app.runtime, app.actor, request, leaving.signal)).rejects.toMatchObject({ status: 503 })
  await sleep(100)
  const readsUntilGone = reads
  expect(await recentPlanIds(app.runtime.store, 100)).toEqual(stored)
  reads = 0
  await app.plan(request)
  expect(readsUntilGone).toBeLessThan(reads)
})

test("a small Terraform preview doesn't wait for other people's plans that hold their threads", async () => {
  const [slow, leaving] = [app.newProject(), new AbortController()]
  const waiting = new Set<string>()
  const actingFor = (person: string) => {
    const theirs = app.runtime.gcp.actingFor(person)
    return person === app.actor.email
      ? theirs
      : { ...theirs, read: () => new Promise<never>(() => waiting.add(person)) }
  }
  const workers = new Workers({ ...app.runtime.gcp, actingFor }, app.runtime.log, { quickMs: 60_000 })
  onTestFinished(() => workers.stop())
  const runtime = { ...app.runtime, workers }
  const held = ['one@example.com', 'two@example.com'].map((email) =>
    createPlan(runtime, { ...app.actor, email }, terraform(slow, 200), leaving.signal).catch(({ status }) => status),
  )
  await vi.waitUntil(() => waiting.size === 2, { timeout: 60_000 })
  expect((await createPlan(runtime, app.actor, terraform(app.newProject(), 1))).changes).toHaveLength(1)
  leaving.abort()
  expect(await Promise.all(held)).toEqual([503, 503])
}, 90_000)

test('a short file that stands for much work moves among the large, and is refused past the limit of time', async () => {
  const plan = limitedTo({ quickMs: 1, busyMs: 200 })
  await expect(plan(terraform(app.newProject(), 20_000))).rejects.toMatchObject(refusal(/limit of 0.2 seconds/))
})

test('a worker that runs out of memory takes nothing along', async () => {
  const plan = limitedTo({ heapMib: 160 })
  const files = [{ name: 'a.yaml', content: `a: [${'[],'.repeat(800_000)}]` }]
  await expect(plan({ files })).rejects.toMatchObject(refusal(/limit of 160 MiB/))
  expect((await plan({ resources: policies(app.newProject(), 101) })).changes).toHaveLength(101)
})
