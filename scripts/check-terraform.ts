/**
 * Holds lib/terraform against the real tools. It needs `tofu` on the PATH, able to install the Google provider.
 *
 *   npm run check:terraform               compares
 *   npm run check:terraform -- --record   writes OpenTofu's answers into the table of expressions
 */
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { own } from '@/lib/common/json'
import { isMapped, type Fields } from '@/lib/terraform/mapping/fields'
import { KIND_TABLES } from '@/lib/terraform/tables'
import { readCases, writeCases, type ExpressionCase } from '@/test/support/expression-cases'

const DOCS_FILE = new URL('../docs/terraform.md', import.meta.url)

/** The stable provider's schema has it, but only the beta provider sends and reads it. */
const IDLE_IN_STABLE = 'host_maintenance_policy'

interface SchemaBlock {
  attributes?: Record<string, { optional?: boolean; required?: boolean }>
  block_types?: Record<string, { block: SchemaBlock }>
}

interface Schemas {
  provider_schemas: Record<string, { resource_schemas: Record<string, { block: SchemaBlock }> }>
}

function answerOf({ expression }: ExpressionCase, cwd: string): ExpressionCase {
  // A local can span lines, and base64 gets past the console's own quoting.
  writeFileSync(join(cwd, 'main.tf'), `locals {\n  value = ${expression}\n}\n`)
  const input = 'base64encode(jsonencode(local.value))'
  const { status, stdout, stderr, error } = spawnSync('tofu', ['console', '-no-color'], {
    cwd,
    input,
    encoding: 'utf8',
  })
  if (error) throw error
  const encoded = /^"([\w+/=]+)"$/m.exec(stdout)?.[1]
  if (!encoded && !/Error:/.test(stderr + stdout))
    throw new Error(`tofu console (exit ${status}) gave no answer to ${expression}:\n${stdout}${stderr}`)
  return { expression, expected: encoded ? Buffer.from(encoded, 'base64').toString() : 'error' }
}

function checkExpressions(cwd: string, record: boolean): string[] {
  const cases = readCases()
  const answers = cases.map((item) => answerOf(item, cwd))
  console.log(`${cases.length} expressions evaluated by tofu console.`)
  if (record) writeCases(answers)
  const differing = record ? [] : answers.filter((answer, index) => answer.expected !== cases[index]?.expected)
  return differing.map(({ expression, expected }) => `OpenTofu gives ${expected} for ${expression}`)
}

interface Tally {
  mapped: number
  refused: number
  faults: string[]
}

/** `fields` is unset below a block that is refused as a whole. */
function tallyArguments(schema: SchemaBlock, fields: Fields | undefined, path: string, tally: Tally): void {
  for (const [name, { optional, required }] of Object.entries(schema.attributes ?? {})) {
    const field = fields && own(fields, name)
    // The schema calls these two optional, but only Google sets them.
    const isInput = (optional ?? required) && name !== 'id' && name !== 'endpoint'
    if (fields && (!field || (field.kind === 'output' && isInput)))
      tally.faults.push(`${path}.${name} is neither mapped nor refused`)
    else if (isInput || (field && isMapped(field))) tally[field && isMapped(field) ? 'mapped' : 'refused']++
  }
  for (const [name, { block }] of Object.entries(schema.block_types ?? {})) {
    const field = fields && own(fields, name)
    if (fields && (!field || field.kind === 'argument'))
      tally.faults.push(`${path}.${name} is neither mapped nor refused as a block`)
    else tallyArguments(block, field?.kind === 'block' ? field.fields : undefined, `${path}.${name}`, tally)
  }
  for (const [name, field] of Object.entries(fields ?? {})) {
    const isKnown = own(schema.attributes ?? {}, name) ?? own(schema.block_types ?? {}, name)
    if (isMapped(field) && !field.legacy && name !== IDLE_IN_STABLE && Boolean(field.beta) === Boolean(isKnown)) {
      tally.faults.push(
        `${path}.${name} is ${isKnown ? 'marked beta, but the provider has it' : 'unknown to the provider'}`,
      )
    }
  }
}

function checkArguments(cwd: string): string[] {
  writeFileSync(join(cwd, 'main.tf'), 'provider "google" {}\n')
  execFileSync('tofu', ['init', '-no-color'], { cwd })
  const schemas = JSON.parse(
    execFileSync('tofu', ['providers', 'schema', '-json'], { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  ) as Schemas
  const [provider] = Object.values(schemas.provider_schemas)
  const docs = readFileSync(DOCS_FILE, 'utf8').replace(/ +/g, ' ')
  return KIND_TABLES.flatMap(({ type, body }) => {
    const tally: Tally = { mapped: 0, refused: 0, faults: [] }
    tallyArguments(provider?.resource_schemas[type]?.block ?? {}, body.fields, type, tally)
    const row = `| \`${type}\` | ${tally.mapped + tally.refused} | ${tally.mapped} | ${tally.refused} |`
    console.log(row)
    return docs.includes(row) ? tally.faults : [...tally.faults, `docs/terraform.md lacks the row ${row}`]
  })
}

const folder = mkdtempSync(join(tmpdir(), 'plumbline-tofu-'))
try {
  const faults = [...checkExpressions(folder, process.argv.includes('--record')), ...checkArguments(folder)]
  for (const fault of faults) console.error(fault)
  process.exitCode = faults.length > 0 ? 1 : 0
} finally {
  rmSync(folder, { recursive: true })
}
