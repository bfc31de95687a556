import { readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { read } from '@/test/support/terraform'
import { FUNCTIONS } from './eval/functions'
import { writeTerraform } from './write'

const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) }

const folder = new URL('samples/', import.meta.url)
const samples = Object.fromEntries(
  readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]),
)

const FRAGMENTS = [
  ...'{}[]()"\n\\.,=?:*#-',
  '${',
  '%{',
  '~}',
  '<<E\n',
  '/*',
  '...',
  '=>',
  'null',
  'for ',
  'dynamic ',
  'count = 3\n',
  '__proto__',
  '1e999',
  '\ud800',
  '[*]',
  'var.',
  'each.value',
]

/** Reading ends with manifests or with problems that point into a file; it never throws. */
async function expectAnAnswer(files: Record<string, string>) {
  const { problems, manifests } = await read(files)
  for (const { file = '', line = 0, message } of problems) {
    expect(files[file], message).toBeDefined()
    expect(line, message).toBeGreaterThan(0)
  }
  writeTerraform(manifests.map(({ manifest }) => manifest))
}

test('damaged files are answered', async () => {
  const edit = fc.record({ at: fc.noBias(fc.nat(100_000)), cut: fc.nat(12), put: fc.constantFrom('', ...FRAGMENTS) })
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(samples)),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      (name, edits) => {
        const damaged = edits.reduce(
          (text, { at, cut, put }) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
          samples[name] ?? '',
        )
        return expectAnAnswer({ ...samples, [name]: damaged })
      },
    ),
    options,
  )
})

const atom = fc.constantFrom(
  ...[
    '0',
    '1',
    '-1',
    '2.5',
    '64',
    '1e15',
    '1e300',
    'true',
    'null',
    '[]',
    '{}',
    '""',
    '"a"',
    '"%s%5d"',
    '"%[0]v"',
    '"(a"',
    '"/(a)*/"',
    '"10.0.0.0/8"',
    '"é👾"',
    '"__proto__"',
  ],
  ...[
    'toset(["a", "b"])',
    '[1, "a", null]',
    '[[1], []]',
    '{ a = [1], b = null }',
    'var.missing',
    'local.self',
    'x',
    'google_container_cluster.c',
    'google_container_cluster.c.node_config',
  ],
)

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie('expression')
  const three = fc.tuple(inner, inner, inner)
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: atom, weight: 3 },
      {
        arbitrary: fc
          .tuple(fc.constantFrom('try', 'can', ...Object.keys(FUNCTIONS)), fc.array(inner, { maxLength: 3 }))
          .map(([name, args]) => `${name}(${args.join(', ')})`),
        weight: 6,
      },
      fc
        .tuple(inner, fc.constantFrom('+', '*', '/', '%', '==', '<', '&&', '||'), inner)
        .map((parts) => `(${parts.join(' ')})`),
      three.chain(([a, b, c]) =>
        fc.constantFrom(
          `(${a} ? ${b} : ${c})`,
          `(true ? ${b} : ${c})`,
          `[for x in ${a} : ${b} if ${c}]`,
          `{ for x in ${a} : ${b} => ${c}... }`,
          `(${a})[${b}]`,
          `(${a})[*].a`,
          `"\${${a}}-\${${b}}"`,
          `[${a}, ${b}]`,
        ),
      ),
    ),
  }
})

test('any expression, in any kind of place, is answered', async () => {
  const place = fc.constantFrom(
    'description',
    'count',
    'for_each',
    'location',
    'node_locations',
    'resource_labels',
    'node_config',
    'node_pool',
    'provider',
    'lifecycle',
    'initial_node_count',
  )
  await fc.assert(
    fc.asyncProperty(place, expression, (name, value) =>
      expectAnAnswer({
        'main.tf': `locals { self = local.self }\nresource "google_container_cluster" "c" {\n name = "c"\n ${name} = ${value}\n}`,
      }),
    ),
    options,
  )
})
