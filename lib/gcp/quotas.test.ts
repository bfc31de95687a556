import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { google } from '@/lib/common/google'
import { Allowance } from './allowance'
import { Brake, isQuotaRefusal } from './brake'
import { GoogleError } from './errors'
import { Pace } from './pace'
import { quotaGroupOf } from './quota-groups'
import { Watched } from './watched'

// Node's own would not follow the fake clock.
vi.mock('node:timers/promises', () => ({ setTimeout: (ms: number, value) => pause(ms).then(() => value) }))

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }))
afterEach(() => void vi.useRealTimers())

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))
const refusal = (words = 'Quota exceeded', retryAfterMs?: number) =>
  new GoogleError({ failure: 'rate-limit', words, httpStatus: 429, retryAfterMs })

async function persist(brake: Brake, send: () => Promise<unknown>, background = false) {
  for (;;) {
    try {
      return await brake.run(send, background)
    } catch (error) {
      if (!isQuotaRefusal(error)) throw error
      await error.turn({ background })
    }
  }
}

test.each([
  [300, 60_000],
  [20, 1_000],
])('under a quota of %i in %i ms, 1,000 calls draw few refusals and use it well', async (limit, intervalMs) => {
  const [brake, used] = [new Brake(), new Map<number, number>()]
  let [refused, left, done] = [0, 1_000, 0]
  const send = async () => {
    await pause(50)
    const interval = Math.floor(performance.now() / intervalMs)
    used.set(interval, (used.get(interval) ?? 0) + 1)
    if (used.get(interval) <= limit) return done++
    refused++
    throw refusal()
  }
  for (let lane = 0; lane < 100; lane++) {
    void (async () => {
      while (left-- > 0) await persist(brake, send)
    })()
  }
  await vi.advanceTimersByTimeAsync((1_000 / limit) * intervalMs * 1.5)
  expect(done).toBe(1_000)
  expect(refused).toBeLessThan(500)
})

test("after a refusal nothing is sent until Retry-After, and then a person's call goes first", async () => {
  const [brake, sent] = [new Brake(), []]
  const { turn } = await brake.run(() => Promise.reject(refusal('Slow down', 20_000))).catch((error) => error)
  void persist(brake, async () => sent.push('sync'), true)
  void persist(brake, async () => sent.push('cancel'))
  await expect(turn({ giveUpAt: performance.now() + 8_000 })).rejects.toThrow('Slow down')
  await vi.advanceTimersByTimeAsync(19_000)
  expect(sent).toEqual([])
  await vi.advanceTimersByTimeAsync(2_000)
  expect(sent).toEqual(['cancel', 'sync'])
})

test("one cluster's limit on operations holds no other call back", async () => {
  const brake = new Brake()
  await expect(brake.run(() => Promise.reject(refusal('Too many operations')))).rejects.toThrow()
  expect(await brake.run(async () => 'sent')).toBe('sent')
})

test('calls are grouped as Google counts them', () => {
  const group = (project: string, zone: string, isWrite = false) =>
    quotaGroupOf(google.compute.nodeGroups.get({ project, zone, nodeGroup: 'hosts' }), isWrite, '')
  expect(group('a', 'us-east1-b')).toBe(group('a', 'us-east1-c'))
  const apart = [
    group('a', 'us-east1-b'),
    group('b', 'us-east1-b'),
    group('a', 'us-west1-b'),
    group('a', 'us-east1-b', true),
  ]
  expect(new Set(apart).size).toBe(4)
  const jobs = (project: string, user: string) =>
    quotaGroupOf(google.osconfig.projects.patchJobs.list({ parent: `projects/${project}` }), false, user)
  expect(jobs('a', 'one')).toBe(jobs('b', 'one'))
  expect(jobs('a', 'one')).not.toBe(jobs('a', 'other'))
})

test('however many read by themselves, no minute holds more than two thirds of the quota, and none starves', async () => {
  const [allowance, times, served] = [new Allowance(() => 60), [], new Set()]
  for (let reader = 0; reader < 20; reader++) {
    void (async () => {
      for (;;) {
        await allowance.take((['first', 'again', 'spare'] as const)[reader % 3])
        times.push(performance.now())
        served.add(reader)
      }
    })()
  }
  await vi.advanceTimersByTimeAsync(300_000)
  const busiest = Math.max(...times.map((start) => times.filter((at) => at >= start && at <= start + 60_000).length))
  expect([busiest, served.size]).toEqual([40, 20])
})

test('no minute holds more calls than the quota, all get through, and each rank leaves the next one room', async () => {
  const [pace, times] = [new Pace(() => 60), []]
  const send = async (rank) => {
    for (;;) {
      try {
        pace.assertRoom(rank)
        pace.noteSent(rank)
        return times.push(performance.now())
      } catch (error) {
        await error.turn({})
      }
    }
  }
  const sentAtOnce = ['cache', 'watch', 'run', 'person', 'cancel'].map((rank) => {
    for (let call = 0; call < 50; call++) void send(rank)
    return times.length
  })
  expect(sentAtOnce).toEqual([36, 42, 48, 54, 60])
  await vi.advanceTimersByTimeAsync(6 * 62_000)
  const busiest = Math.max(...times.map((start) => times.filter((at) => at >= start && at <= start + 60_000).length))
  expect([busiest, times.length]).toEqual([60, 250])
})

test('watchers share a read until it is old or its version moves, and a failure is not kept', async () => {
  const watched = new Watched<number>()
  let reads = 0
  const read = async () => ++reads
  expect(await Promise.all([watched.get(read), watched.get(read)])).toEqual([1, 1])
  expect(await watched.get(read)).toBe(1)
  await vi.advanceTimersByTimeAsync(5_000)
  await expect(watched.get(() => Promise.reject(new Error('Down')))).rejects.toThrow('Down')
  expect(await watched.get(read)).toBe(2)
  expect(await watched.get(read, { version: 'ended' })).toBe(3)
})
