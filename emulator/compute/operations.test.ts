import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { DAILY_SNAPSHOTS, REGION, ZONE } from '@/test/support/compute'
import { computeForFile } from '@/test/support/compute-for-file'
import { ManualClock } from '@/test/support/emulator'

const clock = new ManualClock()
const { emulator, project } = await computeForFile({ clock, operationMs: 1000 })

const POLICIES = `${REGION}/resourcePolicies`
const POLICY = `${POLICIES}/policy`
const insert = async (query = '') =>
  (await project.raw('POST', POLICIES + query, { name: 'policy', ...DAILY_SNAPSHOTS })).body
const operation = ({ name }: { name: string }) => project.raw('GET', `${REGION}/operations/${name}`)

test('a write takes effect when its operation ends, and until then its resource is not ready', async () => {
  const started = await insert()
  expect(started).toMatchObject({
    status: 'RUNNING',
    operationType: 'insert',
    region: project.link(REGION),
    insertTime: '2027-02-28T16:00:00.000-08:00',
  })
  clock.advance(999)
  expect((await project.get(POLICY)).status).toBe('CREATING')
  expect(await project.refusal('DELETE', POLICY)).toMatch(/^resourceNotReady/)
  clock.advance(60_000)
  expect((await operation(started)).body).toMatchObject({
    status: 'DONE',
    progress: 100,
    endTime: '2027-02-28T16:00:01.000-08:00',
  })
  await project.raw('PATCH', POLICY, { description: 'later' })
  expect(await project.get(POLICY)).not.toHaveProperty('description')
  clock.advance(1000)
  expect(await project.get(POLICY)).toMatchObject({ status: 'READY', description: 'later' })
})

test('wait answers once the operation is done', async () => {
  const waiting = project.raw('POST', `${REGION}/operations/${(await insert()).name}/wait`)
  await expect
    .poll(async () => (await emulator.get('/emulator/v1/requests?only=reads')).items.at(-1).path)
    .toMatch(/wait$/)
  clock.advance(1000)
  expect((await waiting).body.status).toBe('DONE')
})

test('a requestId is carried out once, even after its operation was deleted', async () => {
  const requestId = randomUUID()
  const first = await insert(`?requestId=${requestId}`)
  await project.call('DELETE', `${REGION}/operations/${first.name}`)
  expect((await operation(first)).status).toBe(404)
  expect(await insert(`?requestId=${requestId}`)).toMatchObject({ name: first.name, clientOperationId: requestId })
  expect((await insert('?requestId=00000000-0000-0000-0000-000000000000')).error.message).toMatch(/requestId/)
  expect((await emulator.writes(project.id)).map(({ effect }) => effect)).toEqual([
    'applied',
    'applied',
    'repeated',
    'refused',
  ])
})

test('an operation is found only in its own scope, and is dropped after a day', async () => {
  const started = await insert()
  expect((await project.raw('GET', `${ZONE}/operations/${started.name}`)).status).toBe(404)
  expect((await project.get('aggregated/operations')).items[REGION].operations).toHaveLength(1)
  clock.advance(25 * 3_600_000)
  await project.raw('DELETE', POLICY)
  expect((await project.get(`${REGION}/operations`)).items).toMatchObject([{ operationType: 'delete' }])
})

test('a refusal can come late, in the operation, and then nothing is lost', async () => {
  await insert()
  await project.raw('POST', `${ZONE}/disks`, { name: 'data' })
  clock.advance(1000)
  const attaching = await project.raw('POST', `${ZONE}/disks/data/addResourcePolicies`, { resourcePolicies: [POLICY] })
  await emulator.arrange({ kind: 'failed-operation', project: project.id, count: 1 })
  await project.raw('DELETE', POLICY)
  clock.advance(1000)
  expect(await emulator.finish(attaching.body)).toMatchObject({
    httpErrorStatusCode: 400,
    httpErrorMessage: 'BAD REQUEST',
    error: { errors: [{ code: 'RESOURCE_NOT_READY' }] },
  })
  expect((await project.get(POLICY)).status).toBe('READY')
})
