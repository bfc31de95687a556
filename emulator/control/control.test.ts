import { expect, onTestFinished, test } from 'vitest'
import { ComputeProject, DAILY_SNAPSHOTS, REGION, ZONE } from '@/test/support/compute'
import { computeForFile } from '@/test/support/compute-for-file'
import { TestEmulator, type Json } from '@/test/support/emulator'
import type { FaultRequest } from './schemas'

const { emulator, project } = await computeForFile()

const POLICIES = `${REGION}/resourcePolicies`
const arrange = (fault: FaultRequest) => emulator.arrange({ project: project.id, ...fault })
const insert = () => project.raw('POST', POLICIES, { name: 'policy', ...DAILY_SNAPSHOTS })
const exists = async () => (await project.raw('GET', `${POLICIES}/policy`)).status === 200
const effects = async () =>
  (await emulator.writes(project.id)).map(({ effect, status, faults }) => [effect, status, ...faults])

test.each<[FaultRequest, number, string | undefined]>([
  [{ kind: 'rate-limit', status: 403 }, 403, 'rateLimitExceeded'],
  [{ kind: 'rate-limit' }, 429, 'rateLimitExceeded'],
  [{ kind: 'server-error', status: 500 }, 500, 'backendError'],
  [{ kind: 'non-json' }, 502, undefined],
  [{ kind: 'expired-token' }, 401, 'authError'],
  [{ kind: 'api-disabled', service: 'compute.googleapis.com' }, 403, 'accessNotConfigured'],
  [{ kind: 'missing-permission', permission: 'compute.resourcePolicies.*' }, 403, 'forbidden'],
])('%j refuses one write and then runs out', async (fault, status, reason) => {
  await arrange({ ...fault, count: 1 })
  expect((await insert()).body.error?.errors[0].reason).toBe(reason)
  await insert()
  expect(await effects()).toEqual([
    ['refused', status, fault.kind],
    ['applied', 200],
  ])
})

test.each([
  ['connection-reset', 'refused', false],
  ['lost-answer', 'applied', true],
] as const)('%s cuts the connection', async (kind, effect, isMade) => {
  await arrange({ kind, only: 'writes' })
  await expect(insert()).rejects.toThrow('fetch failed')
  expect([await effects(), await exists()]).toEqual([[[effect, undefined, kind]], isMade])
})

test.each([
  ['quota', 'QUOTA_EXCEEDED'],
  ['failed-operation', 'ZONE_RESOURCE_POOL_EXHAUSTED'],
] as const)('%s fails the operation and leaves nothing', async (kind, code) => {
  await arrange({ kind })
  expect(await insert()).toMatchObject({ status: 200, body: { status: 'DONE', error: { errors: [{ code }] } } })
  expect(await exists()).toBe(false)
})

test('a slow operation keeps running, and a vanished one cannot be read', async () => {
  await arrange({ kind: 'slow-operation', durationMs: 3_600_000 })
  await arrange({ kind: 'vanished-operation' })
  const { body } = await insert()
  expect(body.status).toBe('RUNNING')
  expect((await project.raw('GET', `${REGION}/operations/${body.name}`)).status).toBe(404)
  expect(await exists()).toBe(true)
})

test('testIamPermissions leaves out a missing permission, until the fault is removed', async () => {
  await insert()
  const permissions = ['compute.resourcePolicies.get', 'compute.resourcePolicies.delete']
  const ask = (path: string) => emulator.call('POST', path, { permissions })
  const { id } = await arrange({ kind: 'missing-permission', permission: 'compute.resourcePolicies.delete' })
  expect(await ask(`/v3/projects/${project.id}:testIamPermissions`)).toEqual({ permissions: [permissions[0]] })
  expect(await ask(project.path(`${POLICIES}/policy/testIamPermissions`))).toEqual({ permissions: [permissions[0]] })
  expect((await emulator.get('/emulator/v1/faults')).items).toContainEqual(expect.objectContaining({ id, struck: 2 }))
  await emulator.call('DELETE', `/emulator/v1/faults/${id}`)
  expect(await ask(`/v1/projects/${project.id}:testIamPermissions`)).toEqual({ permissions })
})

test('a fault strikes only what it matches', async () => {
  await arrange({ kind: 'server-error', path: '/disks', method: 'GET' })
  expect((await project.raw('GET', `${ZONE}/disks`)).status).toBe(503)
  expect((await project.raw('GET', POLICIES)).status).toBe(200)
  expect((await project.raw('POST', `${ZONE}/disks`, { name: 'data' })).status).toBe(200)
  expect((await new ComputeProject(emulator).raw('GET', `${ZONE}/disks`)).status).toBe(200)
})

test('the same seed strikes the same requests', async () => {
  const pattern = async (seed: number) => {
    await emulator.clearFaults()
    await arrange({ kind: 'server-error', probability: 0.5, seed })
    const statuses = []
    for (let i = 0; i < 16; i++) statuses.push((await project.raw('GET', POLICIES)).status)
    return statuses
  }
  const first = await pattern(1)
  expect(new Set(first)).toEqual(new Set([200, 503]))
  expect(await pattern(1)).toEqual(first)
  expect(await pattern(2)).not.toEqual(first)
})

test.each([
  ['POST', 'faults', { kind: 'gremlins' }, /^kind: /],
  ['POST', 'faults', { kind: 'unreachable-zone' }, /^zone: /],
  ['PUT', 'latency', { ms: -1 }, /^ms: /],
  ['POST', 'edits', { id: 'hosts' }, /must start with projects/],
  ['POST', 'edits', { id: `projects/some-project/${REGION}/nodeTemplates/n2` }, /edited in place/],
  ['POST', 'edits', { id: `projects/some-project/${ZONE}/nodeGroups/gone` }, /not found/],
])('%s %s %j is refused', async (method, path, body, message) => {
  expect((await emulator.raw(method, `/emulator/v1/${path}`, body)).body.error.message).toMatch(message)
})

test("a colleague's edit changes the resource, past faults and the log", async () => {
  await project.addGroup(1)
  await arrange({ kind: 'server-error', only: 'writes' })
  await emulator.call('POST', '/emulator/v1/edits', { id: `projects/${project.id}/${ZONE}/nodeGroups/hosts` })
  expect(await project.nodes()).toHaveLength(2)
  expect(await emulator.writes(project.id)).toHaveLength(2)
})

test('the log keeps the body, the reason and the operation of a write', async () => {
  const body = { name: 'data' }
  const answer = await emulator.raw('POST', project.path(`${ZONE}/disks?alt=json`), body, {
    'x-goog-request-reason': 'run 7',
  })
  const writes = await emulator.writes(project.id)
  expect(writes).toMatchObject([{ body, reason: 'run 7', query: { alt: 'json' }, operation: answer.body.name }])
  expect((await emulator.get(`/emulator/v1/requests?after=${writes[0]?.sequence}`)).items).toEqual([])
})

test('reset brings the demo back and clears what was arranged', async () => {
  const demo = await TestEmulator.start({ demo: true })
  onTestFinished(() => demo.close())
  const production = new ComputeProject(demo, 'acme-prod')
  await production.call('DELETE', `${POLICIES}/weekly-archive`)
  await demo.arrange({ kind: 'server-error' })
  expect(await demo.call('PUT', '/emulator/v1/latency', { ms: 60_000 })).toEqual({ ms: 60_000 })
  await demo.call('POST', '/emulator/v1/reset')
  expect((await production.get(`${POLICIES}/weekly-archive`)).status).toBe('READY')
  const { projects } = await demo.get('/v3/projects:search')
  expect(projects.map(({ projectId }: Json) => projectId)).toEqual(['acme-data', 'acme-prod', 'acme-staging'])
})
