import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { build } from 'esbuild'
import fc from 'fast-check'
import { afterAll, beforeAll, onTestFinished, test } from 'vitest'
import { modulesBundle } from '@/scripts/support/bundle-cli.js'
import { ROOT } from '@/scripts/support/shell.js'
import { runsOr } from '../support/seed'
import { conditions, cronSchedules, otherSchedules, recurrences, yamlFiles } from './inputs'
import { damagedTerraform, terraformExpressions } from './terraform-inputs'

const numRuns = runsOr(250)
/** For one input. No speed target: it tells an answer from a hang, on a busy machine too. */
const WATCHDOG_MS = 15_000
const HEAP_MIB = 256

// Below node_modules, where the packages that stay external are found.
const outdir = join(ROOT, 'node_modules/.cache/plumbline', `fuzz-${randomUUID()}`)

beforeAll(async () => {
  await build({ ...modulesBundle({ readers: 'test/fuzz/readers.ts' }, outdir), outExtension: { '.js': '.mjs' } })
})
afterAll(() => rmSync(outdir, { recursive: true, force: true }))

const nested = (count, wrap, inner) => Array.from({ length: count }).reduce(wrap, inner)
const HOSTILE_CONDITIONS = [
  nested(8, (inner) => `change.items.all(x, ${inner})`, 'true'),
  `[change.name]${'.map(x, x + x)'.repeat(60)}[0].contains("b")`,
  `[[1]]${'.map(x, x + x)'.repeat(60)}[0].all(x, true)`,
  `[1]${'.map(x, [x, x])'.repeat(60)}.all(x, x == x)`,
  `${'1+'.repeat(1999)}1`,
  '"a".replace("", "", 9223372036854775807) == ""',
  `change.text.matches("${'(a?){1000}'.repeat(100)}")`,
  ...['()', '[]', ['size(', ')'], ['{1:', '}'], ['change[', ']'], ['(true?', ':1)']].flatMap(([open, close]) => [
    nested(40, (inner) => open + inner + close, '1'),
    open.repeat(40),
    open.repeat(500) + '1' + close.repeat(500),
  ]),
]

test.for([
  ['damaged YAML', 'yaml', yamlFiles],
  ['damaged HCL', 'hcl', damagedTerraform],
  ['any HCL expression, in any kind of place', 'hcl', terraformExpressions],
  ['cron schedules', 'cron', cronSchedules],
  ['recurrences', 'recurrence', recurrences],
  ['patch and snapshot schedules', 'schedules', otherSchedules],
  ['CEL conditions', 'cel', conditions, HOSTILE_CONDITIONS],
])('no hang and no crash: %s', { timeout: 120_000 + numRuns * 100 }, async ([, reader, inputs, known = []]) => {
  const worker = new Worker(join(outdir, 'readers.mjs'), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB } })
  onTestFinished(() => worker.terminate())
  const isAnswered = fc.asyncProperty(inputs, async (input) => {
    worker.postMessage({ reader, input })
    await once(worker, 'message', { signal: AbortSignal.timeout(WATCHDOG_MS) })
  })
  const examples = known.map((input) => [input])
  await fc.assert(isAnswered, { numRuns: numRuns + known.length, examples, endOnFailure: true })
})
