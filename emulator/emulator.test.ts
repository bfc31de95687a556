import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { ComputeProject, REGION, ZONE } from '@/test/support/compute'
import { ManualClock, TestEmulator, type Json } from '@/test/support/emulator'
import type { EmulatorOptions } from '.'

async function start(options?: Partial<EmulatorOptions>) {
  const emulator = await TestEmulator.start(options)
  onTestFinished(() => emulator.close())
  return emulator
}

function temporaryFile() {
  const folder = mkdtempSync(join(tmpdir(), 'plumbline-emulator-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return join(folder, 'state.jsonl')
}

test("starting leaves Node's own Request and Response in place", async () => {
  const before = [Request, Response]
  await start()
  expect([Request, Response]).toEqual(before)
})

test('each API refuses in its own shape', async () => {
  const emulator = await start()
  const message = `The resource 'projects/p1/${ZONE}/nodeGroups/gone' was not found`
  expect((await emulator.raw('GET', `/compute/v1/projects/p1/${ZONE}/nodeGroups/gone`)).body).toEqual({
    error: { code: 404, message, errors: [{ message, domain: 'global', reason: 'notFound' }] },
  })
  expect((await emulator.raw('GET', '/v3/projects')).body.error).toMatchObject({
    code: 400,
    status: 'INVALID_ARGUMENT',
  })
})

test.each([
  ['no token', '/compute/v1/projects/p1/global/networks', { headers: {} }, 401],
  ['no token, to the control API', '/emulator/v1/reset', { headers: {} }, 401],
  ['broken JSON', '/compute/v1/projects/p1/global/networks', { body: '{' }, 400],
  ['a list for a body', '/compute/v1/projects/p1/global/networks', { body: '[]' }, 400],
  [
    'deep nesting',
    '/compute/v1/projects/p1/global/networks',
    { body: `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}` },
    400,
  ],
  ['a malformed project id', '/compute/v1/projects/Not_One/global/networks', {}, 404],
  ['a malformed escape', '/compute/v1/projects/%zz/global/networks', {}, 400],
  ['an unknown method', '/compute/v1/projects/p1/global/firewalls', {}, 404],
])('a POST with %s is refused in JSON', async (_, path, init, code) => {
  const { url } = await start()
  const response = await fetch(url + path, { method: 'POST', headers: { authorization: 'Bearer any' }, ...init })
  expect(await response.json()).toMatchObject({ error: { code } })
})

test('projects exist from their first use, domain-scoped ones too, and can be searched', async () => {
  const emulator = await start()
  const { name } = await emulator.get('/v3/projects/example.com:shop')
  expect((await emulator.get(`/v1/${name}`)).projectId).toBe('example.com:shop')
  await new ComputeProject(emulator, 'other').get('global/networks/default')
  const idsAt = async (path: string) => (await emulator.get(path)).projects.map(({ projectId }: Json) => projectId)
  expect(await idsAt('/v3/projects:search?query=state:ACTIVE')).toEqual(['example.com:shop', 'other'])
  expect(await idsAt('/v1/projects?filter=id:oth*')).toEqual(['other'])
})

describe('the state file', () => {
  test('carries an operation in flight, and its requestId, across a restart', async () => {
    const options = { stateFile: temporaryFile(), clock: new ManualClock(), operationMs: 1000 }
    const insert = `${ZONE}/disks?requestId=${randomUUID()}`
    const first = await start(options)
    const { body } = await new ComputeProject(first, 'kept').raw('POST', insert, { name: 'data' })
    await first.close()
    const project = new ComputeProject(await start(options), 'kept')
    expect((await project.get(`${ZONE}/disks/data`)).status).toBe('CREATING')
    options.clock.advance(1000)
    expect((await project.raw('POST', insert, { name: 'data' })).body).toMatchObject({
      name: body.name,
      status: 'DONE',
    })
  })

  test('holds an arranged patch fault as soon as that is answered', async () => {
    const stateFile = temporaryFile()
    const emulator = await start({ stateFile })
    await emulator.call('POST', '/emulator/v1/projects/kept/patchFaults', { instance: 'web-1' })
    expect(readFileSync(stateFile, 'utf8')).toContain('web-1')
  })

  test('is not seeded twice, and a torn last line is ignored', async () => {
    const options = { stateFile: temporaryFile(), demo: true }
    const policy = `${REGION}/resourcePolicies/weekly-archive`
    const first = await start(options)
    await new ComputeProject(first, 'acme-prod').call('DELETE', policy)
    await first.close()
    appendFileSync(options.stateFile, '[{"id":"acme-pr')
    const project = new ComputeProject(await start(options), 'acme-prod')
    expect(await project.refusal('GET', policy)).toMatch(/^notFound/)
    expect(await project.nodes('licensed-sql')).toHaveLength(3)
  })

  test('is left untouched if it is something else', async () => {
    const stateFile = temporaryFile()
    writeFileSync(stateFile, 'my notes\n')
    await expect(start({ stateFile })).rejects.toThrow(/not emulator state/)
    expect(readFileSync(stateFile, 'utf8')).toBe('my notes\n')
  })

  test('holds every write that was acknowledged before a SIGKILL', async () => {
    const stateFile = temporaryFile()
    const script = `import { startEmulator } from './emulator/index.ts'
      console.log((await startEmulator({ port: 0, demo: false, operationMs: 0, stateFile: process.argv[1] })).url)`
    const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, stateFile], {
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    const url = String((await once(child.stdout, 'data'))[0]).trim()
    const exited = once(child, 'exit')
    const acknowledged: string[] = []
    const keepWriting = async (writer: number) => {
      for (let i = 0; ; i++) {
        const name = `disk-${writer}-${i}`
        const init = { method: 'POST', headers: { authorization: 'Bearer any' }, body: JSON.stringify({ name }) }
        expect((await fetch(`${url}/compute/v1/projects/kept/${ZONE}/disks`, init)).status).toBe(200)
        if (acknowledged.push(name) === 60) child.kill('SIGKILL')
      }
    }
    await Promise.allSettled([1, 2, 3, 4].map(keepWriting))
    expect(acknowledged.length).toBeGreaterThanOrEqual(60)
    await exited
    const { items } = await new ComputeProject(await start({ stateFile }), 'kept').get(`${ZONE}/disks`)
    expect(items.map(({ name }: Json) => name)).toEqual(expect.arrayContaining(acknowledged))
  })
})
