import { setTimeout as sleep } from 'node:timers/promises'
import { altered } from './control/alterations'
import { RequestFaults } from './control/request-faults'
import type { LoggedRequest } from './control/schemas'
import type { Match } from './core/api'
import { findRoute, runRoute } from './core/dispatch'
import { ApiError, errorInfo, type ErrorStyle } from './core/errors'
import { isObject, valueAt } from './core/json'
import type { World } from './world'

const WAIT_STEP_MS = 20
const DEEPEST_BODY = 100

export interface GoogleRequest {
  method: string
  /** Percent-decoded. */
  path: string
  query: URLSearchParams
  text: string
  header(name: string): string | undefined
  isAbandoned(): boolean
}

export type Answer = { status: number; text: string; type: 'application/json' | 'text/html' } | 'cut-connection'

/** Takes one request through what stands before Google's APIs: routing, sign-in, arranged faults and the log. */
export async function answerGoogleRequest(world: World, request: GoogleRequest): Promise<Answer> {
  if (world.latencyMs > 0) await sleep(world.latencyMs, undefined, { ref: false })
  const { method, path } = request
  const match = findRoute(world.apis, method, path)
  if (!match) {
    return refusal(
      new ApiError('NOT_FOUND', `The emulator has no method ${method} ${path}.`),
      path.startsWith('/compute/') ? 'compute' : path.startsWith('/kubernetes/') ? 'kubernetes' : 'rpc',
    )
  }

  const { isWrite, projectInBody } = match.route
  const named = projectInBody?.exec(request.text)?.[1]
  if (named) match.params.project = named
  const project = projectIdOf(world, match)
  const faults = new RequestFaults(world.faults, { project, method, path, isWrite }, match)
  const logged = world.log.add(
    {
      at: new Date(world.settle().now).toISOString(),
      method,
      path,
      query: Object.fromEntries(request.query),
      project,
      reason: request.header('x-goog-request-reason'),
      effect: 'refused',
      faults: faults.struck,
    },
    isWrite ? { size: request.text.length } : undefined,
  )

  const answer = await answerMatch(world, request, match, faults, logged).catch((error: unknown) =>
    refusal(asApiError(error), match.api.errorStyle),
  )
  // Reads wait too: an operation that someone has seen finish must not be running again after a kill.
  await world.save()
  if (answer !== 'cut-connection') logged.status = answer.status
  return answer
}

async function answerMatch(
  world: World,
  request: GoogleRequest,
  match: Match,
  faults: RequestFaults,
  logged: LoggedRequest,
): Promise<Answer> {
  requireBearer(request)
  const body = parseBody(request.text)
  if (match.route.isWrite) logged.body = structuredClone(body)
  if (faults.strike('connection-reset')) return 'cut-connection'
  const garbled = faults.strike('non-json')
  if (garbled) return { status: garbled.status, type: 'text/html', text: '<html><h1>Server Error</h1></html>' }
  const refused = faults.refusal()
  if (refused) throw refused

  let effect: LoggedRequest['effect'] = match.route.isWrite ? 'applied' : 'read'
  const moment = world.settle()
  const user = request.header('authorization') ?? ''
  world.rateQuotas.charge({ match, path: request.path, project: logged.project, user, now: moment.now })
  const heard = { query: request.query, body: match.route.isWrite ? altered(faults, 'altered-request', body) : body }
  const returned = runRoute(world.cloud, match, heard, moment, {
    header: (name) => request.header(name),
    operationFate: (usualMs) => faults.operationFate(moment.operationMs ?? usualMs),
    unreachableZones: () => faults.unreachableZones(),
    isPermitted: (permission, project) => faults.isPermitted(permission, project),
    markRepeated: () => void (effect = 'repeated'),
    waitFor: async (isDone, dueAt, limitMs) => {
      const deadline = performance.now() + limitMs
      let { now } = moment
      while (!isDone() && performance.now() < deadline && !request.isAbandoned()) {
        await sleep(dueAt > now ? Math.min(dueAt - now, WAIT_STEP_MS) : WAIT_STEP_MS)
        now = world.settle().now
      }
    },
  })
  // Routes return live state, so it is written out before any other request can run.
  const result: unknown = returned instanceof Promise ? await returned : returned
  const text = JSON.stringify(altered(faults, 'altered-answer', result ?? {}))
  logged.effect = effect
  if (match.route.isWrite && valueAt(result, ['operationType'])) logged.operation = String(valueAt(result, ['name']))
  return faults.strike('lost-answer') ? 'cut-connection' : { status: 200, type: 'application/json', text }
}

function projectIdOf(world: World, { params: { project } }: Match): string | undefined {
  if (!project || !/^\d+$/.test(project)) return project
  return world.cloud.projects.find(({ number }) => number === project)?.id ?? project
}

function requireBearer(request: GoogleRequest): void {
  if (/^Bearer +\S/i.test(request.header('authorization') ?? '')) return
  const message =
    'Request is missing required authentication credential. Expected OAuth 2 access token, login cookie or other valid authentication credential.'
  const details = [errorInfo('CREDENTIALS_MISSING', 'googleapis.com')]
  throw new ApiError('UNAUTHENTICATED', message, { reason: 'required', details })
}

function parseBody(text: string): unknown {
  const refuse = (why: string): ApiError =>
    new ApiError('INVALID_ARGUMENT', `Invalid JSON payload received. ${why}`, { reason: 'parseError' })
  let body: unknown
  try {
    body = text.trim() === '' ? {} : JSON.parse(text)
  } catch (error) {
    throw refuse((error as Error).message)
  }
  if (!isObject(body)) throw refuse('Root element must be a message.')
  if (isDeeperThan(DEEPEST_BODY, body)) throw refuse('Message too deep.')
  return body
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(depth - 1, child))
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error
  console.error(error)
  return new ApiError('INTERNAL', `The emulator failed: ${String(error)}`)
}

function refusal(error: ApiError, style: ErrorStyle): Answer {
  const text = JSON.stringify(error.toBody(style))
  return { status: error.httpCode, type: 'application/json', text }
}
