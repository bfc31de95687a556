import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { hasEnded } from '@/lib/common/run'
import { TestEmulator } from '../support/emulator'
import { skipsPostgres } from '../support/postgres'
import { Replica, type ReplicaOptions } from '../support/replica'
import { manifestsIn } from '../support/manifests'
import { effectsOf, eventually, QUICK } from '../support/runs'
import { postgresForFile, scratchFolder } from '../support/stores'

const postgres = postgresForFile()
const SHORT_LEASE = { ...QUICK, leaseMs: 2_000, tickMs: 200 }
/** A run that ends under this lease was not left waiting for one to run out. */
const ENDLESS_LEASE = { ...QUICK, leaseMs: 3_600_000, tickMs: 200 }

let cloud: TestEmulator
beforeAll(async () => {
  cloud = await TestEmulator.start({ operationMs: 30 })
})
afterAll(() => cloud.close())

async function start(options: Partial<ReplicaOptions>) {
  const replica = await Replica.start({ endpoint: cloud.url, dataDir: options.dataDir ?? scratchFolder(), ...options })
  onTestFinished(async () => void (await replica.kill()))
  return replica
}

function runWhen(replica: Replica, id: string, isReady: (run) => unknown) {
  return eventually(async () => {
    const { status, body } = await replica.api('GET', `/runs/${id}`)
    return status === 200 && Boolean(isReady(body)) && body
  })
}

/** A run of two calls that is held after the first has been taken. */
async function heldRun(replica: Replica) {
  const { project, template, group } = manifestsIn(cloud.newProject())
  const resources = [template(), group({ nodeTemplate: 'n2-80', size: 1 })]
  const plan = (await replica.api('POST', '/plans', { resources })).body
  const hold = await cloud.arrange({ kind: 'rate-limit', project, path: '/wait' })
  const { id } = (await replica.api('POST', `/plans/${plan.id}/apply`, {})).body
  await runWhen(replica, id, ({ steps }) => steps[0].waitingFor)
  return {
    id,
    release: () => cloud.call('DELETE', `/emulator/v1/faults/${hold.id}`),
    async expectFinishedOnce(by: Replica) {
      expect(await runWhen(by, id, ({ status }) => hasEnded(status))).toMatchObject({ status: 'succeeded' })
      expect(await effectsOf({ cloud }, plan)).toEqual(['applied', 'applied'])
    },
  }
}

test('on the embedded store, a run goes on at once after SIGKILL, and after SIGTERM, which ends its streams', async () => {
  const options = { dataDir: scratchFolder(), timing: ENDLESS_LEASE }
  const first = await start(options)
  const run = await heldRun(first)
  await first.kill()

  const second = await start(options)
  const stream = await second.fetch('GET', `/runs/${run.id}/events`)
  const [code, events] = await Promise.all([second.program.stop('SIGTERM'), stream.text()])
  expect([code, second.program.stderr]).toEqual([0, ''])
  expect(events).toContain('"status":"running"')

  await run.release()
  await run.expectFinishedOnce(await start(options))
})

describe.skipIf(skipsPostgres)('on PostgreSQL', () => {
  const shared = async (timing) => ({ databaseUrl: (await postgres.newLocation()).url, timing })

  test.each([
    ['killed', 'SIGKILL', SHORT_LEASE],
    ['stopped', 'SIGTERM', ENDLESS_LEASE],
  ] as const)("a %s replica's run is finished by another", async (_name, signal, timing) => {
    const options = await shared(timing)
    const first = await start(options)
    const run = await heldRun(first)
    const second = await start(options)
    await first.program.stop(signal)
    await run.release()
    await run.expectFinishedOnce(second)
  })

  test('a replica that was paused sends nothing for the run that it lost', async () => {
    const options = await shared(SHORT_LEASE)
    const first = await start(options)
    const run = await heldRun(first)
    first.pause()
    const second = await start(options)
    await run.release()
    await run.expectFinishedOnce(second)

    first.resume()
    await eventually(async () => /^plumbline_runs_active 0$/m.test(await (await first.fetch('GET', '/metrics')).text()))
    await run.expectFinishedOnce(first)
  })

  test('a run, and its stream on another replica, ride out a restart of the database', async () => {
    const options = await shared(SHORT_LEASE)
    const first = await start(options)
    const run = await heldRun(first)
    const second = await start(options)
    const stream = await second.fetch('GET', `/runs/${run.id}/events`)

    await postgres.server.halt()
    await run.release()
    await eventually(async () => first.program.stderr.includes('The journal could not be written'))
    expect((await fetch(`${first.url}/api/health`)).status).toBe(503)
    expect((await second.api('GET', `/runs/${run.id}`)).body.error.code).toBe('unavailable')
    await postgres.server.resume()

    const events = (await stream.text()).match(/^data: .*/gm)
    expect(JSON.parse(events.at(-1).slice('data: '.length)).status).toBe('succeeded')
    await run.expectFinishedOnce(first)
  })

  test('a cancel reaches the replica that has the run', async () => {
    const options = await shared(ENDLESS_LEASE)
    const run = await heldRun(await start(options))
    const second = await start(options)
    await second.api('POST', `/runs/${run.id}/cancel`, {})
    await run.release()
    const { steps } = await runWhen(second, run.id, ({ status }) => status === 'cancelled')
    expect(steps.map(({ status }) => status)).toEqual(['succeeded', 'cancelled'])
  })
})
