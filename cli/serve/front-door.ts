import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { AppError } from '@/lib/common/errors'
import type { Settings } from '@/lib/settings'
import { explainListenFailure } from '../listen-failure'
import { drain } from '../shutdown'
import { refusalOf, setTrustedHeaders } from './guard'
import { safetyHeaders } from './safety-headers'

export type App = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>

/** Longer than common load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 650_000

/** The HTTP server. It listens before the app is loaded, so that a taken port is known at once. */
export class FrontDoor {
  #app: App | undefined
  readonly #server: Server

  constructor(private readonly address: Pick<Settings, 'host' | 'publicUrl'>) {
    this.#server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      this.#answer(request, response).catch(() => response.destroy())
    })
  }

  /** Returns the port, which the system picks if asked for 0. */
  async listen(port: number): Promise<number> {
    const { host } = this.address
    await once(this.#server.listen(port, host), 'listening').catch((error: unknown) => {
      throw explainListenFailure(error, host, port)
    })
    return (this.#server.address() as AddressInfo).port
  }

  open(app: App): void {
    this.#app = app
  }

  close(): Promise<void> {
    return drain(this.#server)
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const safety = safetyHeaders(this.address.publicUrl)
    for (const [name, value] of Object.entries(safety)) response.setHeader(name, value)
    const refusal = refusalOf(request, this.address)
    if (refusal) return refuse(response, refusal)
    if (!this.#app) {
      response.setHeader('retry-after', 1).setHeader('refresh', 1)
      return refuse(response, new AppError('unavailable', 'The console is starting.'))
    }
    setTrustedHeaders(request, this.address)
    // Next takes the nonce for its scripts from the request.
    request.headers['content-security-policy'] = safety['content-security-policy']
    await this.#app(request, response)
  }
}

function refuse(response: ServerResponse, { status, code, message }: AppError): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { code, message } }))
}
