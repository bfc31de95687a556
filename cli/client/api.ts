import http, { type IncomingMessage } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { AppError, messageOf, type ErrorCode } from '@/lib/common/errors'
import type { Problem } from '@/lib/common/problem'
import { isLoopback } from '@/lib/settings/loopback'
import { findConnection } from './connection'

interface Failure {
  error?: { code: ErrorCode; message: string }
  problems?: Problem[]
}

export interface RequestOptions {
  query?: Record<string, string | undefined>
  body?: unknown
  /** Gives up when nothing has arrived for this long. */
  silenceMs?: number
}

/** The console's HTTP API. It uses `node:http`, because loading `fetch` takes longer than a whole preview. */
export async function openRequest(
  method: string,
  path: string,
  options: RequestOptions = {},
): Promise<IncomingMessage> {
  const { url: origin, token } = findConnection(process.env)
  const url = new URL(`/api/v1${path}`, origin)
  for (const [name, value] of Object.entries(options.query ?? {})) if (value) url.searchParams.set(name, value)
  const { request } = url.protocol === 'https:' ? await import('node:https') : http
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const proxy = isLoopback(url.hostname) ? undefined : await import('@/lib/settings/proxy')
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const agent = proxy?.proxyAgentFor(url) ?? false
    const sending = request(url, { method, headers, agent, timeout: options.silenceMs }, resolve)
    sending.on('timeout', () => sending.destroy(new Error('it has gone silent')))
    sending.on('error', (error) => reject(unreachable(origin, error)))
    sending.end(options.body === undefined ? undefined : JSON.stringify(options.body))
  })
  if (response.statusCode && response.statusCode < 300) return response
  throw refusalIn(response, await bodyOf(response), origin)
}

export async function requestText(method: string, path: string, options?: RequestOptions): Promise<string> {
  return bodyOf(await openRequest(method, path, options))
}

export async function requestJson<Answer>(method: string, path: string, options?: RequestOptions): Promise<Answer> {
  const answer = parseJson(await requestText(method, path, options))
  if (answer === undefined) throw new AppError('bad_request', 'The answer is not JSON. Is PLUMBLINE_URL a console?')
  return answer as Answer
}

/** The address of one of the console's pages. */
export function pageUrl(path: string): string {
  return findConnection(process.env).url + path
}

function bodyOf(response: IncomingMessage): Promise<string> {
  return readText(response).catch((error: unknown) => {
    throw new AppError('unavailable', `The console's answer broke off: ${messageOf(error)}.`)
  })
}

function unreachable(origin: string, error: NodeJS.ErrnoException): AppError {
  return new AppError(
    'unavailable',
    `The console at ${origin} can't be reached: ${error.message.replace(/\.$/, '') || error.code}.`,
  )
}

function refusalIn({ statusCode = 0, headers }: IncomingMessage, body: string, origin: string): AppError {
  const { error, problems } = (parseJson(body) ?? {}) as Failure
  if (error?.code === 'unauthenticated') return new AppError(error.code, `${origin} does not accept PLUMBLINE_TOKEN.`)
  if (typeof error?.message === 'string') return new AppError(error.code, error.message, problems)
  // Not the console's own words, so they come from a proxy or from another program.
  const advice = headers.location ? `It points to ${headers.location}.` : 'Is it a console, and is it up?'
  return new AppError(statusCode >= 500 ? 'unavailable' : 'bad_request', `${origin} answered ${statusCode}. ${advice}`)
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
