import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { ManualClock } from '@/test/support/emulator'
import { addVms, arrangePatchFault, patchJobsOf, startPacedEmulator, vmStatesOf } from '@/test/support/patch-fleet'

const clock = new ManualClock()
let google, project
beforeAll(async () => void (google = await startPacedEmulator(clock)))
afterAll(() => google.close())
beforeEach(() => void (project = google.newProject()))

const execute = (request) =>
  google.call('POST', `/v1/projects/${project}/patchJobs:execute`, { instanceFilter: { all: true }, ...request })
const rollout = (mode, fixed) => ({ rollout: { mode, disruptionBudget: { fixed } } })
const inZone = (letter, count) =>
  Array.from({ length: count }, (_, i) => ({ name: `${letter}${i}`, zone: `us-central1-${letter}` }))

async function finished(request) {
  const { name } = await execute(request)
  clock.advance(60_000)
  return google.get(`/v1/${name}`)
}

test('a VM goes through every state, in the time of one operation', async () => {
  await addVms(google, project, [{ name: 'win', kind: 'windows' }])
  const step = { windowsExecStepConfig: { localPath: 'C:\\step.cmd', interpreter: 'SHELL' } }
  const job = await execute({ patchConfig: { preStep: step, postStep: step } })
  const seen = new Set([job.state])
  for (let tick = 0; tick < 12; tick++) {
    clock.advance(100)
    seen.add((await vmStatesOf(google, job)).win ?? (await google.get(`/v1/${job.name}`)).state)
  }
  expect([...seen].join(' ')).toBe(
    'STARTED INSTANCE_LOOKUP NOTIFIED ACKED RUNNING_PRE_PATCH_STEP DOWNLOADING_PATCHES APPLYING_PATCHES REBOOTING RUNNING_POST_PATCH_STEP SUCCEEDED',
  )
  expect(await google.get(`/v1/${job.name}`)).toMatchObject({
    state: 'SUCCEEDED',
    percentComplete: 100,
    instanceDetailsSummary: { succeededInstanceCount: '1' },
  })
})

test('a filter that matches nothing succeeds', async () => {
  expect((await finished()).state).toBe('SUCCEEDED')
})

test('failures keep their place in the budget, and the next zone has all of it again', async () => {
  await addVms(google, project, [...inZone('a', 5), ...inZone('b', 6)])
  for (const instance of ['a0', 'a1']) await arrangePatchFault(google, project, { instance })
  const job = await execute(rollout('ZONE_BY_ZONE', 3))
  const waves = []
  for (let tick = 0; tick < 60; tick++) {
    clock.advance(100)
    const notified = Object.entries(await vmStatesOf(google, job)).filter(([, state]) => state === 'NOTIFIED')
    if (notified.length > 0) waves.push(notified.map(([name]) => name).join(' '))
  }
  expect(waves).toEqual(['a0 a1 a2', 'a3', 'a4', 'b0 b1 b2', 'b3 b4 b5'])
  expect((await google.get(`/v1/${job.name}`)).errorMessage).toBe('Completed with 2 instance failure(s).')
})

test.each([
  ['ZONE_BY_ZONE', 'PENDING'],
  ['CONCURRENT_ZONES', 'SUCCEEDED'],
])('when failures reach the budget of a %s job, the other zone is %s', async (mode, other) => {
  await addVms(google, project, [...inZone('a', 2), ...inZone('b', 2)])
  await arrangePatchFault(google, project, { instance: 'a0', outcome: 'TIMED_OUT' })
  const job = await finished(rollout(mode, 1))
  expect(job.state).toBe('COMPLETED_WITH_ERRORS')
  expect(await vmStatesOf(google, job)).toEqual({ a0: 'TIMED_OUT', a1: 'PENDING', b0: other, b1: other })
})

test.each([
  [{}, 'COMPLETED_WITH_ERRORS', { cos: 'FAILED', managed: 'FAILED' }],
  [{ skipUnpatchableVms: true }, 'COMPLETED_WITH_INACTIVE_VMS', { cos: 'SKIPPED', managed: 'SKIPPED' }],
  [
    { skipUnpatchableVms: true, migInstancesAllowed: true },
    'COMPLETED_WITH_INACTIVE_VMS',
    { cos: 'SKIPPED', managed: 'SUCCEEDED' },
  ],
])('VMs that cannot be patched use no budget, and with %j give %s', async (patchConfig, state, states) => {
  await addVms(
    google,
    project,
    ['cos', 'managed', 'stopped', 'linux'].map((kind) => ({ name: kind, kind })),
  )
  const job = await finished({ patchConfig, ...rollout('ZONE_BY_ZONE', 1) })
  expect(job.state).toBe(state)
  expect(await vmStatesOf(google, job)).toEqual({ ...states, stopped: 'INACTIVE', linux: 'SUCCEEDED' })
})

test('a dry run finds missing agents and meets no other fault; a counted fault runs out', async () => {
  await addVms(google, project, inZone('a', 2))
  await arrangePatchFault(google, project, { instance: 'a0', outcome: 'NO_AGENT_DETECTED' })
  await arrangePatchFault(google, project, { instance: 'a1', reason: 'Disk full', count: 1 })
  expect(await vmStatesOf(google, await finished({ dryRun: true }))).toEqual({
    a0: 'NO_AGENT_DETECTED',
    a1: 'SUCCEEDED',
  })
  const details = await google.get(
    `/v1/${(await finished()).name}/instanceDetails?filter=state=FAILED AND zone=us-central1-a`,
  )
  expect(details.patchJobInstanceDetails).toMatchObject([{ failureReason: 'Disk full', attemptCount: '1' }])
  await google.call('DELETE', `/emulator/v1/projects/${project}/patchFaults`)
  expect((await finished()).state).toBe('SUCCEEDED')
  expect((await patchJobsOf(google, project)).map((job) => job.dryRun)).toEqual([undefined, undefined, true])
})

test('a hanging VM times out with the job', async () => {
  await addVms(google, project, inZone('a', 1))
  await arrangePatchFault(google, project, { instance: 'a0', outcome: 'HANG' })
  const job = await finished({ duration: '30s' })
  expect(job.state).toBe('TIMED_OUT')
  const [vm] = (await google.get(`/v1/${job.name}/instanceDetails`)).patchJobInstanceDetails
  expect(vm.failureReason).toBe('Instance timed out while in state: APPLYING_PATCHES after PT30S')
})

test('a cancelled job starts no further VM, and cannot be cancelled again', async () => {
  await addVms(google, project, inZone('a', 3))
  const job = await execute(rollout('ZONE_BY_ZONE', 1))
  clock.advance(1500)
  expect((await google.call('POST', `/v1/${job.name}:cancel`, {})).state).toBe('CANCELED')
  clock.advance(60_000)
  expect(await vmStatesOf(google, job)).toMatchObject({ a0: 'SUCCEEDED', a2: 'PENDING' })
  expect((await google.raw('POST', `/v1/${job.name}:cancel`, {})).body.error.status).toBe('FAILED_PRECONDITION')
})

test('a job needs a filter, and lists take only the documented filters', async () => {
  expect((await google.raw('POST', `/v1/projects/${project}/patchJobs:execute`, {})).status).toBe(400)
  expect((await google.raw('GET', `/v1/projects/${project}/patchJobs?filter=state=SUCCEEDED`)).status).toBe(400)
})
