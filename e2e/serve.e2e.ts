import { once } from 'node:events'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { request, type IncomingMessage } from 'node:http'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { MOST_GUESSES } from '@/lib/auth/throttle'
import { CLIENT_ADDRESS_HEADER } from '@/lib/common/request-path'
import { TestEmulator } from '@/test/support/emulator'
import { Program } from '@/test/support/program'
import { expect, test } from './support'
import { ConsoleApi } from './support/api'
import { BIN } from './support/server'

function aTemplate(project: string) {
  return { kind: 'NodeTemplate', project, location: 'us-central1', name: 'n2', spec: { nodeType: 'n2-node-80-640' } }
}

function plumbline(args: string[], dataDir: string, input?: string) {
  return new Program(BIN, args, { env: { PLUMBLINE_DATA_DIR: dataDir }, input })
}

test('the CLI reaches the local server with no settings @main-job', async ({ server, project }) => {
  const applied = await plumbline(
    ['apply', '-f', '-', '--yes'],
    server.dataDir,
    JSON.stringify(aTemplate(project)),
  ).ended()
  expect(applied).toMatchObject({ code: 0, stderr: '' })
  expect((await plumbline(['get', '--project', project], server.dataDir).ended()).stdout).toMatch(/NodeTemplate +n2/)
  expect(statSync(join(server.dataDir, 'server.json')).mode & 0o777).toBe(0o600)
})

test('a foreign Host or Origin is refused, for pages and the API alike', async ({ server }) => {
  for (const path of ['/sign-in', '/api/v1/runs']) {
    for (const [foreign, status] of [
      [{}, 200],
      [{ host: 'other.example' }, 403],
      [{ origin: 'https://other.example' }, 403],
    ] as const) {
      const headers = { ...foreign, ...(path.startsWith('/api') && { authorization: `Bearer ${server.token}` }) }
      const [response] = (await once(request(server.url + path, { headers }).end(), 'response')) as [IncomingMessage]
      expect(response.resume().statusCode, `${path} ${JSON.stringify(foreign)}`).toBe(status)
    }
  }
})

test('a request past the size limit gets its refusal, with or without a stated length', async ({ server }) => {
  const chunks = Array.from({ length: 24 }, () => Buffer.alloc(2 ** 20, ' '))
  for (const body of [Buffer.concat(chunks), Readable.from(chunks)]) {
    const init = { method: 'POST', headers: { authorization: `Bearer ${server.token}` }, body, duplex: 'half' }
    const response = await fetch(`${server.url}/api/v1/plans`, init as RequestInit)
    expect([response.status, (await response.json()).error.code]).toEqual([413, 'too_large'])
  }
})

test('guessing tokens is limited, whatever address the sender claims', async ({ ownServer }) => {
  const { url } = await ownServer()
  const statuses: number[] = []
  for (let guess = 0; guess <= MOST_GUESSES; guess++) {
    const headers = { authorization: `Bearer wrong-${guess}`, [CLIENT_ADDRESS_HEADER]: `192.0.2.${guess}` }
    statuses.push((await fetch(`${url}/api/v1/runs`, { headers })).status)
  }
  expect([statuses[0], statuses.at(-1)]).toEqual([401, 429])
})

test('a second server says that the folder or the port is taken', async ({ server }, { outputDir }) => {
  const sameFolder = await plumbline(['serve', '--port', '0'], server.dataDir).ended()
  expect(sameFolder).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Another Plumbline is using ${server.dataDir}.`),
  })
  const { port } = new URL(server.url)
  const samePort = await plumbline(['serve', '--port', port], outputDir).ended()
  expect(samePort).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} is taken`) })
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200)
})

test('SIGTERM ends streams and the server; after a restart the run and the CLI go on', async ({
  ownServer,
  project,
}) => {
  const first = await ownServer()
  const api = new ConsoleApi(first)
  // Arranged faults are not kept across a restart, so this holds the run exactly until then.
  await TestEmulator.at(first.emulatorUrl!).arrange({ kind: 'server-error', project, path: '/operations/' })
  const plan = await api.plan(aTemplate(project))
  const applying = plumbline(['apply', plan.id, '--yes'], first.dataDir)
  await applying.printed(/running +n2/)
  const stream = await api.send('GET', `/runs/${(await api.start(plan)).id}/events`)

  expect(await first.program.stop('SIGTERM')).toBe(0)
  expect(await stream.text()).toContain('"status":"running"')
  expect(existsSync(join(first.dataDir, 'server.json'))).toBe(false)

  const second = await ownServer({ dataDir: first.dataDir })
  expect(await applying.ended()).toMatchObject({ code: 0, stdout: expect.stringMatching(/reconnecting[^]*Applied/) })
  const output = [first, second].map(({ program }) => program.stdout + program.stderr).join('')
  for (const secret of [first.token, second.token, readFileSync(join(first.dataDir, 'secret'), 'utf8').trim()]) {
    expect(output).not.toContain(secret)
  }
})
