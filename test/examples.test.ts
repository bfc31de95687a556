import { readdirSync, readFileSync } from 'node:fs'
import Ajv from 'ajv'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { readManifestFiles } from '@/lib/resources/manifest/read-files'
import { findKind, KINDS } from '@/lib/resources/registry'
import { manifestSchema } from '@/scripts/manifest-schema'
import { startConsole } from './support/console'

const examples = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => ({ name, content: readFileSync(`examples/${name}`, 'utf8') }))
const manifestsOf = (files) => readManifestFiles(files).manifests.map(({ manifest }) => manifest)
const fitsSchema = new Ajv({ strict: false }).compile(manifestSchema())

let app
beforeAll(async () => void (app = await startConsole({ demo: true })))
afterAll(() => app.close())

test('there is an example of every kind', () => {
  expect(new Set(manifestsOf(examples).map(({ kind }) => kind))).toEqual(new Set(KINDS.map(({ name }) => name)))
})

test('there is an example of every type of resource policy', () => {
  const types = findKind('ResourcePolicy')
    .fields.map(({ path }) => path.split('.')[0])
    .filter((key) => key.endsWith('Policy'))
  const policies = manifestsOf(examples).filter(({ kind }) => kind === 'ResourcePolicy')
  const shown = policies.flatMap(({ spec }) => Object.keys(spec)).filter((key) => key.endsWith('Policy'))
  expect(new Set(shown)).toEqual(new Set(types))
})

test.each(examples)('$name fits the JSON Schema, applies to the demo fleet and settles', async (file) => {
  for (const manifest of manifestsOf([file])) expect(fitsSchema(manifest), JSON.stringify(fitsSchema.errors)).toBe(true)
  expect(await app.converge({ files: [file] })).not.toEqual([])
})

test.each([
  { autoscalingPolcy: {} },
  { size: 101 },
  { maintenancePolicy: 'SOMETIMES' },
  { autoscalingPolicy: { mode: [] } },
])('the JSON Schema refuses a node group with %j', (spec) => {
  expect(fitsSchema({ kind: 'NodeGroup', name: 'hosts', spec })).toBe(false)
})
