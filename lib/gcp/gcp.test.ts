import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { auth } from 'googleapis/build/src/apis/osconfig/index.js'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { google } from '@/lib/common/google'
import { sparePort } from '@/scripts/support/ports.js'
import { createGcp, type GcpOptions } from '.'
import { backoffMs } from './backoff'
import { fixedToken } from './credentials'
import { isNotFound } from './errors'

const place = { project: 'acme-prod', zone: 'us-central1-a' }
const get = google.compute.nodeGroups.get({ ...place, nodeGroup: 'hosts' })
const remove = google.compute.nodeGroups.delete({ ...place, nodeGroup: 'hosts' })
const write = { reason: 'test' }

async function serving(answer: (response: ServerResponse, request: IncomingMessage) => void, options?: GcpOptions) {
  const seen: { request: IncomingMessage; body: string }[] = []
  const server = createServer(async (request, response) => {
    seen.push({ request, body: await text(request) })
    answer(response, request)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { gcp: createGcp({ endpoint, accessToken: 'the-token', ...options }), seen }
}

const reply = (status: number, body: unknown) => (response: ServerResponse) =>
  void response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body))
const refusal = (message: string, reason?: string, more?: object) => ({
  error: { message, errors: [{ reason }], ...more },
})

test('what is described is what is sent', async () => {
  const { gcp, seen } = await serving(reply(200, {}), { billingProject: 'acme-billing' })
  const requestBody = JSON.parse('{"description":null,"shareSettings":{"projectMap":{"__proto__":{"a":0}}}}')
  const request = google.computeBeta.nodeGroups.patch({ ...place, nodeGroup: 'a/b', requestId: 'a b', requestBody })
  const call = await gcp.describe(request)
  expect(seen).toEqual([])

  await gcp.write(request, { reason: 'plan 1 by zoë@example.com\r\n' })
  const [{ request: sent, body }] = seen
  const url = new URL(sent.url, call.origin)
  expect(call).toEqual({
    method: sent.method,
    origin: 'https://compute.googleapis.com',
    path: url.pathname,
    query: Object.fromEntries(url.searchParams),
    body: JSON.parse(body),
  })
  expect(call.path).toMatch(/nodeGroups\/a%2Fb$/)
  expect(body).toBe(JSON.stringify(requestBody))
  expect(sent.headers).toMatchObject({
    authorization: 'Bearer the-token',
    'x-goog-user-project': 'acme-billing',
    'x-goog-request-reason': 'plan 1 by zo%c3%ab@example.com%0d%0a',
  })
})

test('a quota project is sent without its line end, and one that no header can hold fails as unsent', async () => {
  const { gcp, seen } = await serving(reply(200, {}), { billingProject: 'acme-billing\r\n' })
  await gcp.write(remove, write)
  expect(seen[0].request.headers['x-goog-user-project']).toBe('acme-billing')

  const broken = await serving(reply(200, {}), { billingProject: 'acme\nbilling' })
  const beforeSend = vi.fn()
  await expect(broken.gcp.write(remove, { ...write, beforeSend })).rejects.toMatchObject({ mayHaveLanded: false })
  expect(beforeSend).not.toHaveBeenCalled()
})

describe('a failed write', () => {
  const disabled = { details: [{ reason: 'SERVICE_DISABLED', metadata: { service: 'osconfig.googleapis.com' } }] }
  test.each([
    [403, refusal('Rate Limit Exceeded', 'rateLimitExceeded'), 'rate-limit', false, /^Rate Limit Exceeded$/],
    [429, refusal('Too many operations'), 'rate-limit', false, /Too many/],
    [429, refusal('Insufficient regional quota to satisfy request'), 'quota', false, /ask Google for more/],
    [503, refusal('Backend Error'), 'outage', true, /Backend Error/],
    [502, '<h1>Bad Gateway</h1>', 'garbled', true, /HTTP 502\): Bad Gateway$/],
    [200, '<html>Sign in to the proxy</html>', 'garbled', true, /Sign in to the proxy/],
    [404, '<html>Not here</html>', 'garbled', false, /HTTP 404/],
    [404, refusal('Not found'), 'not-found', false, /Not found/],
    [401, refusal('Invalid Credentials'), 'expired-token', false, /gcloud auth application-default login/],
    [
      403,
      refusal("Required 'compute.nodeGroups.delete' permission"),
      'permission',
      false,
      /role with compute\.nodeGroups\.delete in project acme-prod/,
    ],
    [
      403,
      refusal('It is off.', undefined, disabled),
      'api-disabled',
      false,
      /services enable osconfig\.googleapis\.com --project acme-prod/,
    ],
    [403, refusal('The API requires a quota project.'), 'billing-project', false, /PLUMBLINE_BILLING_PROJECT/],
    [400, refusal('Cluster is running incompatible operation operation-1.'), 'busy', false, /operation-1/],
    [400, refusal('The resource is not ready', 'resourceNotReady'), 'not-ready', false, /not ready/],
    [400, refusal('Labels could not be set due to fingerprint mismatch'), 'outdated-fingerprint', false, /Labels/],
    [409, refusal('It already exists', 'alreadyExists'), 'refused', false, /already exists/],
  ])('%i %j is %s, and is sent once', async (httpStatus, body, failure, mayHaveLanded, message) => {
    const { gcp, seen } = await serving(reply(httpStatus, body))
    const error = await gcp.write(remove, write).catch((caught) => caught)
    expect(error).toMatchObject({ code: 'google_error', httpStatus, failure, mayHaveLanded })
    expect(error.message).toMatch(message)
    expect(isNotFound(error)).toBe(failure === 'not-found')
    expect(seen).toHaveLength(1)
  })

  test('may have landed if the connection broke or went silent, but not if there never was one', async () => {
    const broken = await serving((response) => response.destroy())
    await expect(broken.gcp.write(remove, write)).rejects.toMatchObject({ failure: 'network', mayHaveLanded: true })
    const silent = await serving(() => undefined, { requestTimeoutMs: 50 })
    await expect(silent.gcp.write(remove, write)).rejects.toMatchObject({ failure: 'network', mayHaveLanded: true })
    const unheard = createGcp({ endpoint: `http://127.0.0.1:${await sparePort()}`, accessToken: 'the-token' })
    await expect(unheard.write(remove, write)).rejects.toMatchObject({ failure: 'network', mayHaveLanded: false })
  })

  test('is not sent when the last check throws', async () => {
    const { gcp, seen } = await serving(reply(200, {}))
    const veto = new Error('The lease is gone.')
    await expect(gcp.write(remove, { ...write, beforeSend: () => Promise.reject(veto) })).rejects.toBe(veto)
    expect(seen).toEqual([])
  })
})

test('a read is retried while its failure passes, and not after a refusal', async () => {
  const answers = [
    reply(503, 'down'),
    reply(429, refusal('Slow down')),
    reply(200, { size: 3 }),
    reply(403, refusal('No')),
  ]
  const { gcp, seen } = await serving((response) => answers.shift()(response))
  expect(await gcp.read(get)).toEqual({ size: 3 })
  await expect(gcp.read(get)).rejects.toThrow('No')
  expect(seen).toHaveLength(4)
})

describe('credentials', () => {
  test('a refused token is replaced before the next attempt', async () => {
    const client = new auth.OAuth2()
    let issued = 0
    client.refreshHandler = async () => ({ access_token: `token-${++issued}`, expiry_date: Date.now() + 3_600_000 })
    const { gcp } = await serving(
      (response, { headers }) =>
        (headers.authorization === 'Bearer token-2' ? reply(200, { size: 1 }) : reply(401, refusal('Expired')))(
          response,
        ),
      { chooseCredentials: () => async () => client },
    )
    expect(await gcp.read(get)).toEqual({ size: 1 })
  })

  test('are chosen by project and person', async () => {
    const { gcp, seen } = await serving(reply(200, {}), {
      chooseCredentials: (server) => (caller) =>
        (caller.person ? fixedToken(`${caller.person}/${caller.project}`) : server)(caller),
    })
    await gcp.read(get)
    await gcp.actingFor('operator@example.com').read(get)
    const tokens = seen.map(({ request }) => request.headers.authorization)
    expect(tokens).toEqual(['Bearer the-token', 'Bearer operator@example.com/acme-prod'])
  })

  test('that are missing give advice on signing in', async () => {
    const { gcp } = await serving(reply(200, {}), {
      chooseCredentials: () => () => Promise.reject(new Error('None found')),
    })
    await expect(gcp.read(get)).rejects.toThrow(/None found.*gcloud auth application-default login/)
  })
})

describe('calls in flight', () => {
  const waitIn = (project) => google.compute.zoneOperations.wait({ ...place, project, operation: 'operation-1' })
  const times = (count, call) => Array.from({ length: count }, call)

  async function holding() {
    const held: ServerResponse[] = []
    let isHolding = true
    const { gcp } = await serving((response, { url }) =>
      isHolding && !url.includes('acme-dev') ? void held.push(response) : reply(200, {})(response),
    )
    const release = () => {
      isHolding = false
      held.forEach(reply(200, {}))
    }
    return { gcp, held, release }
  }

  test("are bounded per project, and neither another sort nor another project's stand in their way", async () => {
    const { gcp, held, release } = await holding()
    const calls = [
      ...times(260, () => gcp.read(waitIn('acme-prod'))),
      ...times(110, () => gcp.write(remove, write)),
      ...times(40, () => gcp.read(get)),
    ]
    await vi.waitUntil(() => held.length >= 382, 30_000)
    await gcp.read(google.compute.zones.list({ project: 'acme-dev' }))
    const sent = (method) => held.filter(({ req }) => req.method === method).length
    expect([sent('POST'), sent('DELETE'), sent('GET')]).toEqual([250, 100, 32])
    expect([gcp.canWait('acme-prod'), gcp.canWait('acme-dev')]).toEqual([false, true])

    release()
    expect(await Promise.all(calls)).toHaveLength(410)
  })

  test('leave no room for a wait when a thousand are open over all projects', async () => {
    const { gcp, held, release } = await holding()
    const waits = times(1000, (_, index) => gcp.read(waitIn(`acme-${index % 10}`)))
    await vi.waitUntil(() => held.length === 1000, 30_000)
    expect(gcp.canWait('acme-dev')).toBe(false)

    release()
    await Promise.all(waits)
    expect(gcp.canWait('acme-dev')).toBe(true)
  })
})

test.each([
  [1, 50, 100],
  [3, 200, 400],
  [2_000, 500, 1_000],
])('back-off after %i failures is spread between %i and %i ms', (failures, least, most) => {
  const pauses = Array.from({ length: 200 }, () => backoffMs({ firstMs: 100, longestMs: 1_000 }, failures))
  expect(Math.min(...pauses)).toBeGreaterThanOrEqual(least)
  expect(Math.max(...pauses)).toBeLessThanOrEqual(most)
  expect(new Set(pauses).size).toBeGreaterThan(10)
})

const packed = (body: Buffer) => (response: ServerResponse) =>
  void response.writeHead(200, { 'content-encoding': 'gzip' }).end(body)

test('a gzipped answer is read, and one that breaks off may have landed', async () => {
  const body = gzipSync('{"name":"größe"}')
  const { gcp, seen } = await serving(packed(body))
  expect(await gcp.read(get)).toEqual({ name: 'größe' })
  expect(seen[0]?.request.headers['accept-encoding']).toBe('gzip')

  const cutOff = (response: ServerResponse) => void response.writeHead(200).write('{}', () => response.destroy())
  for (const answer of [packed(body.subarray(0, 20)), cutOff]) {
    const { gcp } = await serving(answer)
    await expect(gcp.write(remove, write)).rejects.toMatchObject({ failure: 'network', mayHaveLanded: true })
  }
})

test('an answer that is huge or deeply nested is refused, naming the limit', async () => {
  const mebibyte = Buffer.alloc(2 ** 20, ' ')
  const endless = (response: ServerResponse) => {
    response.on('drain', () => response.write(mebibyte)).write(mebibyte)
  }
  const announced = (response: ServerResponse) => void response.writeHead(200, { 'content-length': 2 ** 30 }).write('{')
  const deep = reply(200, `${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`)
  for (const [answer, limit] of [
    [endless, '128 MiB'],
    [announced, '128 MiB'],
    [packed(Buffer.concat(Array(129).fill(gzipSync(mebibyte)))), '128 MiB'],
    [deep, '64 deep'],
  ] as const) {
    const { gcp } = await serving(answer)
    const message = expect.stringContaining(limit)
    await expect(gcp.write(remove, write)).rejects.toMatchObject({ failure: 'garbled', mayHaveLanded: true, message })
  }
})

test('a write that is cancelled at any moment before it leaves throws nothing uncaught', async () => {
  const { gcp } = await serving(reply(200, {}))
  const patch = google.compute.nodeGroups.patch({ ...place, nodeGroup: 'hosts', requestBody: { description: 'a' } })
  for (let turns = 0; turns < 8; turns++) {
    const cancel = new AbortController()
    const abortSoon = async () => {
      for (let turn = 0; turn < turns; turn++) await null
      cancel.abort()
    }
    const beforeSend = async () => void abortSoon()
    await expect(gcp.write(patch, { ...write, signal: cancel.signal, beforeSend })).rejects.toThrow(/aborted/)
  }
  await gcp.write(patch, write)
})
