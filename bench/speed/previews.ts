import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { BIN } from '@/e2e/support/server'
import type { LoggedRequest } from '@/emulator/control/schemas'
import { Program } from '@/test/support/program'
import { timed } from '../measuring'
import { wasJudged } from './features'
import { besideTofu, inWords, LATENCY_MS, medianOf, requestsDuring, withoutLatency, type Result, type Rig } from './rig'
import { MOST_GROWTH, TIMES_TOFU } from './targets'
import { policiesInTerraform, policyManifests, policySpec, REGION } from './workloads'

const EDITED_RETENTION = 14

/** A request that waits for another's answer comes a whole latency after it. */
function roundTrips(requests: LoggedRequest[]): number {
  const times = requests.map(({ at }) => Date.parse(at)).sort((a, b) => a - b)
  return times.filter((time, index) => time - (times[index - 1] ?? 0) >= LATENCY_MS * 0.9).length
}

async function preview({ api }: Rig, project: string, count: number): Promise<number> {
  const resources = policyManifests(project, count, EDITED_RETENTION)
  const started = performance.now()
  const plan = await api.plan(...resources)
  const ms = performance.now() - started
  const { changes } = plan
  if (!wasJudged(plan)) throw new Error('No rule saw the edit.')
  const edits = changes.filter(({ action }) => action !== 'none').length
  if (changes.length !== count || edits !== 1)
    throw new Error(`Expected 1 edit among ${count}, got ${edits} among ${changes.length}.`)
  return ms
}

/** Both tools preview one edit among the same live policies. The console's first preview is not among its samples. */
async function bothPreview(
  rig: Rig,
  project: string,
  count: number,
  samples: [number, number],
): Promise<{ first: number; ours: number; theirs: number }> {
  await withoutLatency(rig, () => rig.tofu.run('apply', project, policiesInTerraform(count)))
  const first = await preview(rig, project, count)
  const ours = await medianOf(samples[0], () => preview(rig, project, count))
  const edited = policiesInTerraform(count, EDITED_RETENTION)
  const theirs = await medianOf(samples[1], async () => (await rig.tofu.run('plan', project, edited)).ms)
  return { first, ours, theirs }
}

async function cliPlan({ server, folder }: Rig, project: string): Promise<number> {
  const file = join(folder, 'policy.json')
  writeFileSync(file, JSON.stringify(policyManifests(project, 1, EDITED_RETENTION)))
  const env = { PLUMBLINE_URL: server.url, PLUMBLINE_TOKEN: server.token }
  return timed(async () => {
    const { code, stderr } = await new Program(BIN, ['plan', '-f', file, '--detailed-exitcode'], { env }).ended()
    if (code !== 2) throw new Error(`plumbline plan ended with ${code}: ${stderr}`)
  })
}

export async function measureOneEdit(rig: Rig): Promise<Result[]> {
  const project = 'bench-one'
  const { ours, theirs } = await bothPreview(rig, project, 1, [21, 5])
  const requests = await requestsDuring(rig, project, () => preview(rig, project, 1))
  const trips = roundTrips(requests)
  return [
    besideTofu('Preview of one edit', ours, theirs, TIMES_TOFU.edit),
    {
      measure: 'Its round trips to Google',
      plumbline: `${trips} (${requests.length} requests)`,
      other: '',
      ratio: '',
      target: '1',
      met: trips === 1,
    },
    besideTofu(
      '`plumbline plan` as a whole process',
      await medianOf(11, () => cliPlan(rig, project)),
      theirs,
      TIMES_TOFU.cli,
    ),
  ]
}

export async function measureLargePreviews(rig: Rig): Promise<Result[]> {
  const { first, ours: thousand, theirs } = await bothPreview(rig, 'bench-thousand', 1000, [9, 3])
  const project = 'bench-ten-thousand'
  const path = `/compute/v1/projects/${project}/regions/${REGION}/resourcePolicies`
  const indexes = Array.from({ length: 10_000 }, (_, index) => index)
  const insert = (index: number): Promise<unknown> =>
    rig.cloud.call('POST', path, { name: `policy-${index}`, ...policySpec(7) })
  const limit = pLimit(16)
  await withoutLatency(rig, () => Promise.all(indexes.map((index) => limit(insert, index))))
  const tenThousand = await medianOf(3, () => preview(rig, project, 10_000))
  const growth = tenThousand / thousand
  return [
    besideTofu('Preview of 1,000 resources', thousand, theirs, TIMES_TOFU.thousand),
    besideTofu('The first of them, which starts a thread', first, theirs, 1),
    {
      measure: 'Preview of 10,000',
      plumbline: inWords(tenThousand),
      other: `1,000: ${inWords(thousand)}`,
      ratio: `${growth.toFixed(1)}×`,
      target: `at most ${MOST_GROWTH}×`,
      met: growth <= MOST_GROWTH,
    },
  ]
}
