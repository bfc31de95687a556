import { getRequestListener } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import type { Api } from '@/lib/api'
import { JsonResponse } from '@/lib/api/json-response'
import type { Runtime } from '@/lib/runtime'
import type { App } from './front-door'

/** Sign-in's callback, below `/api/auth`, is Next's. */
const API_PATH = /^\/api(?!\/auth\/callback\/oidc\b)([/?]|$)/

/** The API is answered without Next's router, which would add a fifth to the server's work on a small preview. */
export function withApi(pages: App, api: Api, runtime: Runtime): App {
  const answer = getRequestListener(
    async (request, { outgoing }) => {
      const response = await api(request, runtime)
      if (!(response instanceof JsonResponse)) return response
      const { status, headers, content } = response
      outgoing
        .writeHead(status, { ...Object.fromEntries(headers), 'content-length': Buffer.byteLength(content) })
        .end(content)
      return RESPONSE_ALREADY_SENT
    },
    { overrideGlobalObjects: false },
  )
  return (request, response) => {
    if (!API_PATH.test(request.url ?? '')) return pages(request, response)
    // The listener may fall back on the raw headers, which hold the claims of the sender and not what the door has set.
    request.rawHeaders = Object.entries(request.headers).flatMap(([name, value = '']) => [name, String(value)])
    return answer(request, response)
  }
}
