import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { Hono } from 'hono'
import { controlRoutes } from './control/routes'
import { ApiError } from './core/errors'
import { answerGoogleRequest, asApiError } from './gateway'
import { World, type WorldOptions } from './world'

const HOST = '127.0.0.1'
const LARGEST_BODY_BYTES = 10 * 1024 * 1024

export interface EmulatorOptions extends WorldOptions {
  /** 0 picks a free port. */
  port: number
}

export interface Emulator {
  url: string
  close(): Promise<void>
}

/** Serves Google's APIs on loopback. */
export async function startEmulator(options: EmulatorOptions): Promise<Emulator> {
  const world = new World(options)
  // The console runs in the same process, and Next.js needs the global Request and Response to be Node's own.
  const listener = getRequestListener(createApp(world).fetch, { overrideGlobalObjects: false })
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => void listener(request, response))
  await once(server.listen(options.port, HOST), 'listening')
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
      await world.save()
    },
  }
}

function createApp(world: World): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>()
  app.onError((error) => {
    const refusal = asApiError(error)
    return Response.json(refusal.toBody('rpc'), { status: refusal.httpCode })
  })
  app.use(async (c, next) => {
    if (Number(c.req.header('content-length')) > LARGEST_BODY_BYTES) {
      throw new ApiError('INVALID_ARGUMENT', `Request payload size exceeds the limit: ${LARGEST_BODY_BYTES} bytes.`)
    }
    await next()
  })
  app.get('/', (c) => c.text("Plumbline's emulator of Google Cloud is running.\n"))
  // Any token is accepted, so all are one account's.
  app.get('/v1/userinfo', (c) => c.json({ sub: '1', email: 'plumbline@example.com', email_verified: true }))
  app.route('/emulator/v1', controlRoutes(world))
  app.all('*', async (c) => {
    const { incoming, outgoing } = c.env
    const url = new URL(c.req.url)
    const answer = await answerGoogleRequest(world, {
      method: c.req.method,
      path: decodePath(url.pathname),
      query: url.searchParams,
      text: c.req.method === 'GET' ? '' : await c.req.text(),
      header: (name) => c.req.header(name),
      isAbandoned: () => outgoing.destroyed,
    })
    if (answer === 'cut-connection') incoming.socket.resetAndDestroy()
    else {
      // The stream of a `Response` would take longer than most answers do.
      outgoing.statusCode = answer.status
      outgoing.setHeader('content-type', `${answer.type}; charset=UTF-8`).end(answer.text)
    }
    return RESPONSE_ALREADY_SENT
  })
  return app
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    throw new ApiError('INVALID_ARGUMENT', 'The path holds a malformed percent escape.')
  }
}
