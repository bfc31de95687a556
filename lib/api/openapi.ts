import { z } from 'zod'
import { HTTP_STATUS, type ErrorCode } from '@/lib/common/errors'
import { version } from '@/package.json'
import { API_ROOT, type Route } from './route'
import { failure } from './schemas'

type Schema = z.core.JSONSchema.JSONSchema
/** Turns a schema into JSON Schema, and keeps the named schemas in it as components. */
type Describe = (schema: z.ZodType, io: 'input' | 'output') => Schema

const PARAMETER = /:(\w+)(\{.*\})?/g
const MEDIA_TYPES = { events: 'text/event-stream', text: 'text/plain', json: 'application/json' }

export function openApiDocument(routes: readonly Route[]): object {
  const schemas: Record<string, unknown> = {}
  const describe: Describe = (schema, io) => {
    // Wrapped, because zod inlines the outermost schema even when it has a name.
    const generated = JSON.stringify(z.toJSONSchema(z.array(schema), { io, unrepresentable: 'any' }))
    const { $defs, items } = JSON.parse(generated.replaceAll('"#/$defs/', '"#/components/schemas/')) as Schema
    Object.assign(schemas, $defs)
    return items as Schema
  }
  const paths: Record<string, object> = {}
  for (const route of routes) {
    const path = API_ROOT + route.path.replace(PARAMETER, '{$1}')
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, describe) }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Plumbline', version, description: 'Preview changes to Google Cloud, apply them and follow them.' },
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  }
}

function operationOf(route: Route, describe: Describe): object {
  const json = (schema: Schema): object => ({ [MEDIA_TYPES.json]: { schema } })
  const answer = route.answer ? describe(route.answer, 'output') : { type: route.produces ? 'string' : 'object' }
  const content = route.status === 204 ? undefined : { [MEDIA_TYPES[route.produces ?? 'json']]: { schema: answer } }
  const refusals = refusalsOf(route)
  const refusal = (status: number): object => ({
    description: refusals.filter((code) => HTTP_STATUS[code] === status).join(', '),
    content: json(describe(failure, 'output')),
  })
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [route.path.split('/')[1]],
    parameters: parametersOf(route, describe),
    requestBody: route.body && { content: json(describe(route.body, 'input')) },
    responses: {
      [route.status ?? 200]: {
        description: route.produces === 'events' ? 'The data of each event' : 'Success',
        content,
      },
      ...Object.fromEntries(refusals.map((code) => [HTTP_STATUS[code], refusal(HTTP_STATUS[code])])),
    },
  }
}

function refusalsOf({ path, query, body, refusals = [] }: Route): ErrorCode[] {
  const codes = new Set<ErrorCode>(['unauthenticated', 'forbidden', ...refusals])
  if (path.includes(':')) codes.add('not_found')
  if (query ?? body) codes.add('invalid')
  if (body) codes.add('bad_request').add('too_large')
  return [...codes]
}

function parametersOf({ path, query }: Route, describe: Describe): object[] {
  const { properties = {}, required = [] } = query ? describe(query, 'input') : {}
  return [
    ...[...path.matchAll(PARAMETER)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ]
}
