import { z } from 'zod'
import { ApiError } from '../core/errors'
import { cutPage, paginate, type Page } from '../core/paging'
import type { Route } from '../core/route'
import { unlessEmpty } from './fields'
import { parseFilter } from './filter'
import { REGIONS, ZONES } from './locations'
import { checkResource, invalid } from './refusals'
import { computeRoute, present, type ComputeCall } from './routing'
import {
  find,
  get,
  idOf,
  inLinkOrder,
  linkTo,
  scopeOf,
  type Collection,
  type Resource,
  type Scope,
  type ScopeType,
} from './store'

const LARGEST_PAGE = 500

const SCOPES: Record<ScopeType, Scope[]> = {
  global: ['global'],
  regions: REGIONS.map((region) => `regions/${region}`),
  zones: ZONES.map((zone) => `zones/${zone}`),
  project: [],
}

interface Listed {
  name: string
  selfLink?: string
  creationTimestamp?: string
  insertTime?: string
}

/** Items in any order; or, so that a page costs no more than its items, those whose links follow a given one, in order. */
type Listing<Item> = Item[] | ((after?: string) => Iterable<Item>)

/** Applies `filter`, `orderBy`, `maxResults` and `pageToken`. */
function pageOf<Item extends Listed>(
  { query }: ComputeCall,
  listing: Listing<Item>,
  isReachable: (item: Item) => boolean = () => true,
): Page<Item> {
  const size = query.get('maxResults') ?? '0'
  if (!/^\d+$/.test(size) || Number(size) > LARGEST_PAGE) {
    throw invalid('maxResults', size, `Must be between 0 and ${LARGEST_PAGE}.`)
  }
  const order = query.get('orderBy') || 'name'
  if (order !== 'name' && order !== 'creationTimestamp desc') {
    throw invalid('orderBy', order, "Only sorting by 'name' or 'creationTimestamp desc' is supported.")
  }
  const createdAt = (item: Item): string =>
    order === 'name' ? '' : new Date(item.creationTimestamp ?? item.insertTime ?? 0).toISOString()
  const passesFilter = parseFilter(query.get('filter') ?? '')
  function* wanted(after?: string): Generator<Item> {
    for (const item of Array.isArray(listing) ? listing : listing(after)) {
      if (isReachable(item) && passesFilter(item)) yield item
    }
  }
  const paging = {
    size: Number(size) || LARGEST_PAGE,
    token: query.get('pageToken'),
    keyOf: (item: Item) => createdAt(item) + (item.selfLink ?? item.name),
    descending: order !== 'name',
  }
  return Array.isArray(listing) || paging.descending ? paginate([...wanted()], paging) : cutPage(wanted, paging)
}

export function listAnswer<Item extends Listed>(
  call: ComputeCall,
  kind: string,
  path: string,
  listing: Listing<Item>,
): object {
  const { items, nextPageToken } = pageOf(call, listing)
  const selfLink = linkTo(call.project, call.scope, path)
  return { kind, id: idOf({ selfLink }), items: unlessEmpty(items), nextPageToken, selfLink }
}

export function aggregatedAnswer(
  call: ComputeCall,
  { name, kind, scopeTypes }: Pick<Collection<Resource>, 'name' | 'kind' | 'scopeTypes'>,
  listing: Listing<Resource>,
): object {
  const unreachables = scopeTypes.includes('zones') ? call.unreachableZones().map((zone) => `zones/${zone}`) : []
  const isDated = !call.isBeta && Boolean(call.header('x-goog-api-version') ?? call.query.get('$apiVersion'))
  if (unreachables.length > 0 && !isDated && !isTrue(call, 'returnPartialSuccess')) {
    throw new ApiError('UNAVAILABLE', `The scope '${unreachables[0]}' is currently unreachable.`)
  }
  const page = pageOf(call, listing, (item) => unreachables.length === 0 || !unreachables.includes(scopeOf(item)))
  const found = new Map<Scope, Resource[]>()
  for (const item of page.items) {
    const scope = scopeOf(item)
    if (!found.has(scope)) found.set(scope, [])
    found.get(scope)?.push(item)
  }

  const shownTypes: ScopeType[] = isTrue(call, 'includeAllScopes') ? ['global', 'regions', 'zones'] : scopeTypes
  const entries = shownTypes
    .flatMap((type) => SCOPES[type])
    .map((scope): [Scope, object] => {
      if (found.has(scope)) return [scope, { [name]: found.get(scope) }]
      const warning = unreachables.includes(scope)
        ? { code: 'UNREACHABLE', message: `The scope '${scope}' is currently unreachable.` }
        : { code: 'NO_RESULTS_ON_PAGE', message: `No results for the scope '${scope}'.` }
      return [scope, { warning: { ...warning, data: [{ key: 'scope', value: scope }] } }]
    })
  const selfLink = linkTo(call.project, 'aggregated', name)
  return {
    kind: `${kind}AggregatedList`,
    id: idOf({ selfLink }),
    items: Object.fromEntries(entries),
    nextPageToken: page.nextPageToken,
    unreachables: unlessEmpty(unreachables),
    selfLink,
  }
}

/** gcloud writes `True`. */
function isTrue({ query }: ComputeCall, parameter: string): boolean {
  return query.get(parameter)?.toLowerCase() === 'true'
}

/** get, list, and aggregatedList for what lives in zones or regions. */
export function readRoutes<Item extends Resource>(collection: Collection<Item>): Route[] {
  const { name, kind, scopeTypes } = collection
  const mayList = { permissions: [`${name}.list`] }
  const shown = (call: ComputeCall, scopes: Scope[]): Listing<Item> =>
    function* (after) {
      for (const item of inLinkOrder(call.project, collection, scopes, after)) yield present(call, collection, item)
    }
  const routes = scopeTypes.flatMap((type) => [
    computeRoute('GET', type, `/${name}`, mayList, (call) =>
      listAnswer(call, `${kind}List`, name, shown(call, [call.scope])),
    ),
    computeRoute('GET', type, `/${name}/{name}`, { permissions: [`${name}.get`] }, (call) =>
      present(call, collection, get(call.project, collection, call.scope, call.name)),
    ),
  ])
  if (!scopeTypes.includes('zones') && !scopeTypes.includes('regions')) return routes
  const scopes = scopeTypes.flatMap((type) => SCOPES[type])
  const aggregated = computeRoute('GET', 'project', `/aggregated/${name}`, mayList, (call) =>
    aggregatedAnswer(call, collection, shown(call, scopes)),
  )
  return [...routes, aggregated]
}

export function testPermissionsRoutes(collection: Collection<Resource>): Route[] {
  const request = z.strictObject({ permissions: z.array(z.string()).default([]) })
  return collection.scopeTypes.map((type) =>
    computeRoute('POST', type, `/${collection.name}/{name}/testIamPermissions`, { readOnly: true }, (call) => {
      const { permissions } = checkResource(request, call.body)
      if (!find(call.project, collection, call.scope, call.name)) return {}
      return { permissions: unlessEmpty(permissions.filter((permission) => call.isPermitted(permission))) }
    }),
  )
}
