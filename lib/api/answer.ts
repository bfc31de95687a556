import { authenticate } from '@/lib/auth/authenticate'
import type { Actor } from '@/lib/common/actor'
import { checkInput } from '@/lib/common/check-input'
import { sameJson } from '@/lib/common/json'
import { endingWith } from '@/lib/common/signals'
import { stringifyInSlices } from '@/lib/common/sliced-json'
import type { Runtime } from '@/lib/runtime'
import { onAccessChange } from '@/lib/store/members'
import { readJson } from './body'
import { eventStream } from './events'
import { JsonResponse } from './json-response'
import type { Route } from './route'

/** Without a reason, every abort would make an error with a stack. */
const ANSWERED = new DOMException('The request has been answered.', 'AbortError')

export interface Asked {
  runtime: Runtime
  actor: Actor
  request: Request
  params: Record<string, string>
}

/** Checks the input of a route, runs its handler and sends what it returns in the route's format. */
export async function answer(route: Route, { runtime, actor, request, params }: Asked): Promise<Response> {
  const query = route.query && checkInput(route.query, queryOf(new URL(request.url)))
  const json = route.body && (await readJson(request))
  const body = route.body && !route.checkedByService ? checkInput(route.body, json) : json
  const handle = (signal: AbortSignal): unknown =>
    route.handle({ runtime, actor, params, query, body, request, signal })
  const ending = endingWith(request.signal, runtime.stopping)
  try {
    if (route.produces === 'events') {
      const source = {
        open: (signal: AbortSignal) => handle(signal) as AsyncIterable<unknown>,
        isStillAllowed: async () => sameJson(actor, await authenticate(runtime, request.headers)),
        onAccessChange: (recheck: () => void) => onAccessChange(runtime.store, actor.email, recheck),
        onError: (error: unknown) => runtime.log.warn({ err: error, route: route.name }, 'A stream broke off'),
      }
      return await eventStream(source, ending)
    }
    const result = await handle(ending.signal)
    ending.abort(ANSWERED)
    return await respond(route, result)
  } catch (error) {
    ending.abort()
    throw error
  }
}

/** An empty parameter counts as unset, because that is how a form sends one. */
function queryOf(url: URL): Record<string, string> {
  return Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ''))
}

async function respond({ status, produces }: Route, result: unknown): Promise<Response> {
  if (result instanceof Response) return result
  if (status === 204) return new Response(null, { status })
  if (produces !== 'text') return new JsonResponse(await stringifyInSlices(result), status)
  return new Response(String(result), { status, headers: { 'content-type': 'text/plain; charset=utf-8' } })
}
