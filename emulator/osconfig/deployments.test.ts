import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { ManualClock, TestEmulator } from '@/test/support/emulator'
import { patchJobsOf } from '@/test/support/patch-fleet'

const DAY = 86_400_000
const clock = new ManualClock()
let google, project, path
beforeAll(async () => void (google = await TestEmulator.start({ clock })))
afterAll(() => google.close())
beforeEach(() => void (path = `/v1/projects/${(project = google.newProject())}/patchDeployments`))

const every = (rest) => ({
  recurringSchedule: { timeZone: { id: 'UTC' }, timeOfDay: { hours: 7 }, frequency: 'DAILY', ...rest },
})
const once = (executeTime) => ({ recurringSchedule: undefined, oneTimeSchedule: { executeTime } })
const budget = (disruptionBudget) => ({ rollout: { mode: 'ZONE_BY_ZONE', disruptionBudget } })
const create = (edit, id = 'nightly') =>
  google.raw('POST', `${path}?patchDeploymentId=${id}`, { instanceFilter: { all: true }, ...every(), ...edit })

test('zero values vanish, empty blocks stay, and the name has the project number', async () => {
  const { body } = await create({
    ...every({ timeOfDay: { hours: 0, minutes: 0 }, startTime: '2031-01-01T01:00:00.5+01:00' }),
    ...budget({ percent: 0 }),
    name: 'ignored',
    duration: '3.5s',
    patchConfig: { yum: { minimal: false, excludes: [] }, goo: {}, rebootConfig: 'REBOOT_CONFIG_UNSPECIFIED' },
  })
  expect(body.name).toMatch(/^projects\/\d+\/patchDeployments\/nightly$/)
  expect(body.patchConfig).toEqual({ yum: {}, goo: {} })
  expect(body).toMatchObject({ duration: '3.500s', state: 'ACTIVE', ...budget({ percent: 0 }) })
  expect(body.recurringSchedule).toEqual({
    ...every({ timeOfDay: {} }).recurringSchedule,
    startTime: '2031-01-01T00:00:00.500Z',
    nextExecuteTime: '2031-01-02T00:00:00Z',
  })
  expect(await google.get(`/v1/${body.name}`)).toEqual(body)
})

test.each([
  [budget({ percentage: 50 }), /Unknown name "percentage"/],
  [budget({ percent: 50, fixed: 1 }), /oneof/],
  [budget({ percent: 101 }), /percent - must be between/],
  [budget({ fixed: 0 }), /fixed - must be at least 1/],
  [budget({}), /disruption_budget - missing/],
  [{ duration: '1h' }, /Duration/],
  [{ description: 'x'.repeat(1025) }, /1024/],
  [{ instanceFilter: {} }, /instance_filter/],
  [{ instanceFilter: { all: true, zones: ['us-central1-a'] } }, /no other criteria/],
  [{ instanceFilter: { instances: ['web-1'] } }, /invalid instance URI/],
  [{ recurringSchedule: undefined }, /schedule - missing/],
  [{ oneTimeSchedule: { executeTime: '2041-01-01T00:00:00Z' } }, /oneof/],
  [once('2020-01-01T00:00:00Z'), /future/],
  [once('2041-01-01'), /Timestamp/],
  [every({ timeOfDay: undefined }), /^Violation in PatchDeployment.recurring_schedule.time_of_day - missing field$/],
  [every({ timeOfDay: { hours: 24 } }), /hours/],
  [every({ timeZone: { id: 'Central Time' } }), /unknown time zone/],
  [every({ frequency: undefined }), /frequency - missing/],
  [every({ frequency: 'WEEKLY' }), /weekly - missing/],
  [every({ weekly: { dayOfWeek: 'MONDAY' } }), /not allowed with frequency DAILY/],
  [every({ frequency: 'MONTHLY', monthly: { monthDay: 0 } }), /month_day/],
  [
    every({ frequency: 'MONTHLY', monthly: { weekDayOfMonth: { weekOrdinal: 5, dayOfWeek: 'MONDAY' } } }),
    /week_ordinal/,
  ],
  [{ patchConfig: { yum: { security: true, exclusivePackages: ['curl'] } } }, /exclusive_packages/],
  [{ patchConfig: { preStep: { linuxExecStepConfig: { localPath: 'drain.sh' } } } }, /absolute/],
  [{ patchConfig: { preStep: { windowsExecStepConfig: { localPath: 'C:\\drain.ps1' } } } }, /interpreter/],
  [
    { patchConfig: { postStep: { linuxExecStepConfig: { gcsObject: { bucket: 'b', object: 'o' } } } } },
    /generation_number/,
  ],
])('%j is refused', async (edit, message) => {
  const { status, body } = await create(edit)
  expect([status, body.error.message]).toEqual([400, expect.stringMatching(message)])
  expect(await google.get(path)).toEqual({})
})

test('an id is well formed and unique, and a deleted deployment is gone', async () => {
  expect((await create({}, 'Nightly')).status).toBe(400)
  expect((await create({}, 'constructor')).status).toBe(200)
  expect((await create({}, 'constructor')).status).toBe(409)
  expect(await google.call('DELETE', `${path}/constructor`)).toEqual({})
  expect((await google.raw('GET', `${path}/constructor`)).body.error.message).toBe('Requested entity was not found.')
})

test('a mask sets, clears and leaves alone; no mask replaces', async () => {
  await create({ description: 'kept', duration: '60s', ...budget({ percent: 50 }) })
  const patch = (mask, body) => google.raw('PATCH', `${path}/nightly?updateMask=${mask}`, body)
  const { body } = await patch('duration,rollout.disruption_budget.fixed', {
    description: 'unmasked',
    ...budget({ fixed: 2 }),
  })
  expect([body.description, body.duration, body.rollout.disruptionBudget]).toEqual(['kept', undefined, { fixed: 2 }])
  expect((await patch('rollouts', {})).status).toBe(400)
  expect((await patch('instanceFilter', {})).status).toBe(400)
  expect((await patch('oneTimeSchedule', once('2041-01-01T00:00:00Z'))).body.recurringSchedule).toBeUndefined()
  expect((await patch('', { instanceFilter: { all: true }, ...every() })).body.description).toBeUndefined()
})

test('the last page carries a token, which leads to an empty page', async () => {
  for (const id of ['a', 'b', 'c']) await create({}, id)
  const first = await google.get(`${path}?pageSize=2`)
  const second = await google.get(`${path}?pageSize=2&pageToken=${first.nextPageToken}`)
  expect([first.patchDeployments.length, second.patchDeployments.length]).toEqual([2, 1])
  expect(await google.get(`${path}?pageToken=${second.nextPageToken}`)).toEqual({})
})

test('jobs start on schedule, but not while paused, and missed runs are not made up', async () => {
  const { body } = await create()
  clock.advance(2 * DAY)
  const jobs = await patchJobsOf(google, project)
  expect(jobs.map((job) => [job.patchDeployment, job.createTime.slice(11)])).toEqual(
    Array(2).fill([body.name, '07:00:00Z']),
  )
  expect((await google.get(`${path}/nightly`)).lastExecuteTime).toBe(jobs[0].createTime)

  await google.call('POST', `${path}/nightly:pause`, {})
  expect((await google.raw('POST', `${path}/nightly:pause`, {})).body.error.status).toBe('FAILED_PRECONDITION')
  clock.advance(3 * DAY)
  await google.call('POST', `${path}/nightly:resume`, {})
  await google.call('POST', `${path}/nightly:pause`, {})
  await google.call('POST', `${path}/nightly:resume`, {})
  clock.advance(DAY)
  expect(await patchJobsOf(google, project)).toHaveLength(3)
})

test('a spent one-time deployment has run once, stays listed and can be edited', async () => {
  await create(once(new Date(clock.now() + DAY).toISOString()))
  clock.advance(5 * DAY)
  expect(await patchJobsOf(google, project)).toHaveLength(1)
  expect((await google.raw('PATCH', `${path}/nightly?updateMask=description`, { description: 'done' })).status).toBe(
    200,
  )
})

test('the demo fleet has deployments, scheduled jobs and a failure to look into', async () => {
  const demo = await TestEmulator.start({ demo: true, clock: new ManualClock() })
  const jobs = await patchJobsOf(demo, 'acme-prod')
  await demo.close()
  expect(jobs.filter((job) => job.patchDeployment).length).toBeGreaterThan(5)
  expect(jobs.map(({ state }) => state).filter((state) => /ERRORS|TIMED_OUT|PATCHING/.test(state))).toEqual([
    'COMPLETED_WITH_ERRORS',
  ])
  for (const job of jobs) expect(Date.parse(job.updateTime) - Date.parse(job.createTime)).toBeGreaterThan(60_000)
})
