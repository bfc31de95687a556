import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startConsole, type TestConsole } from './support/console'

let app: TestConsole
beforeAll(async () => void (app = await startConsole({ demo: true })))
afterAll(() => app.close())

function firstBlock(page: string, language: string): string {
  const text = readFileSync(new URL(`../docs/${page}.md`, import.meta.url), 'utf8')
  return text.split(`\`\`\`${language}\n`)[1]!.split('```')[0]!
}

test.each(['resource-policies', 'patch-deployments'])(
  'the manifest in docs/%s.md applies to the demo',
  async (page) => {
    const files = [{ name: 'example.yaml', content: firstBlock(page, 'yaml') }]
    expect(await app.converge({ files })).toMatchObject([{ action: 'create' }])
  },
)

test('the rules in docs/guardrails.md are accepted', async () => {
  expect((await app.api('PUT', '/rules', firstBlock('guardrails', 'json'))).status).toBe(200)
})
