import type { Context } from '../core/context'
import { ApiError } from '../core/errors'
import { numericId } from '../core/ids'
import { defineSlice, type Project } from '../core/project'
import { timestamp } from './fields'
import { invalid, notFound, notReady } from './refusals'

/** Resources are stored as v1 answers them; beta's links are made on the way out. */
export const V1 = 'https://www.googleapis.com/compute/v1/'

export type ScopeType = 'zones' | 'regions' | 'global' | 'project'

/** `zones/Z`, `regions/R`, `global`, or empty for what hangs directly from the project. */
export type Scope = string

export interface Resource {
  kind: string
  id: string
  name: string
  selfLink: string
  creationTimestamp?: string
  status?: string
  zone?: string
  region?: string
}

export interface Collection<Item extends Resource> {
  /** As in paths, such as `nodeGroups`. */
  name: string
  /** Such as `compute#nodeGroup`. */
  kind: string
  scopeTypes: ScopeType[]
  /** Resources that exist without being stored. */
  builtIn?(project: Project, scope: Scope): Item[]
  /** Paths that v1 neither accepts nor shows. */
  betaOnly?: string[][]
  /** Adds what depends on the time or on other resources. */
  present?(item: Item, context: Context): Item
}

const tables = defineSlice<Record<string, Record<string, Resource>>>('compute', () => ({}))

function tableOf<Item extends Resource>(project: Project, collection: Collection<Item>): Record<string, Item> {
  return (tables(project)[collection.name] ??= {}) as Record<string, Item>
}

/** Each table sorted by link, from the first list after a write until the next write. */
const sortedTables = new WeakMap<object, Resource[]>()

export function linkTo(project: Project, ...segments: string[]): string {
  return V1 + ['projects', project.id, ...segments].filter(Boolean).join('/')
}

/** From `projects/` onward, as Google's messages name a resource. */
export function idOf({ selfLink }: Pick<Resource, 'selfLink'>): string {
  return selfLink.slice(V1.length)
}

export function scopeOf(item: Pick<Resource, 'selfLink'>): Scope {
  return idOf(item).split('/').slice(2, -2).join('/')
}

export function lastSegment(link: string): string {
  return link.slice(link.lastIndexOf('/') + 1)
}

/** The fields that the server gives every resource. */
export function identity(
  { project, now }: Pick<Context, 'project' | 'now'>,
  collection: Pick<Collection<Resource>, 'name' | 'kind'>,
  scope: Scope,
  name: string,
  id = numericId(),
): Omit<Resource, 'status'> {
  return {
    kind: collection.kind,
    id,
    creationTimestamp: timestamp(now),
    name,
    ...(scope.startsWith('zones/') && { zone: linkTo(project, scope) }),
    ...(scope.startsWith('regions/') && { region: linkTo(project, scope) }),
    selfLink: linkTo(project, scope, collection.name, name),
  }
}

export function stored<Item extends Resource>(project: Project, collection: Collection<Item>): Item[] {
  return Object.values(tableOf(project, collection))
}

export function listIn<Item extends Resource>(project: Project, collection: Collection<Item>, scope: Scope): Item[] {
  const prefix = `${linkTo(project, scope, collection.name)}/`
  const own = stored(project, collection).filter(({ selfLink }) => selfLink.startsWith(prefix))
  return [...own, ...(collection.builtIn?.(project, scope) ?? [])]
}

/** The resources of these scopes whose links follow `after`, in order. Reading a few costs little however many there are. */
export function* inLinkOrder<Item extends Resource>(
  project: Project,
  collection: Collection<Item>,
  scopes: Scope[],
  after = '',
): Generator<Item> {
  const table = tableOf(project, collection)
  const sorted = (sortedTables.get(table) ?? Object.values(table).sort(byLink)) as Item[]
  sortedTables.set(table, sorted)
  if (sorted.length === 0 && !collection.builtIn) return
  const ranges = scopes.map((scope) => ({ scope, selfLink: `${linkTo(project, scope, collection.name)}/` }))
  for (const { scope, selfLink: start } of ranges.sort(byLink)) {
    // `~` sorts after any name.
    const end = `${start}~`
    if (end < after) continue
    const items = collection.builtIn ? listIn(project, collection, scope).sort(byLink) : sorted
    const stop = indexAfter(items, end)
    for (let index = indexAfter(items, after > start ? after : start); index < stop; index++) yield items[index] as Item
  }
}

function byLink(a: Pick<Resource, 'selfLink'>, b: Pick<Resource, 'selfLink'>): number {
  return a.selfLink < b.selfLink ? -1 : 1
}

function indexAfter(sorted: Resource[], link: string): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] as Resource).selfLink > link) high = middle
    else low = middle + 1
  }
  return low
}

export function find<Item extends Resource>(
  project: Project,
  collection: Collection<Item>,
  scope: Scope,
  nameOrId: string,
): Item | undefined {
  if (/^\d+$/.test(nameOrId)) return listIn(project, collection, scope).find(({ id }) => id === nameOrId)
  return (
    tableOf(project, collection)[`${scope}/${nameOrId}`] ??
    collection.builtIn?.(project, scope).find(({ name }) => name === nameOrId)
  )
}

export function get<Item extends Resource>(
  project: Project,
  collection: Collection<Item>,
  scope: Scope,
  nameOrId: string,
): Item {
  const item = find(project, collection, scope, nameOrId)
  if (!item) throw notFound(idOf({ selfLink: linkTo(project, scope, collection.name, nameOrId) }))
  return item
}

/** For a link that the emulator itself stored. */
export function findByLink<Item extends Resource>(
  context: Context,
  collection: Collection<Item>,
  selfLink: string,
): Item | undefined {
  const { project } = context.inProject(idOf({ selfLink }).split('/')[1] ?? '')
  return find(project, collection, scopeOf({ selfLink }), lastSegment(selfLink))
}

export function put<Item extends Resource>(project: Project, collection: Collection<Item>, item: Item): Item {
  const table = tableOf(project, collection)
  sortedTables.delete(table)
  return (table[`${scopeOf(item)}/${item.name}`] = item)
}

export function remove<Item extends Resource>(project: Project, collection: Collection<Item>, item: Item): void {
  const table = tableOf(project, collection)
  sortedTables.delete(table)
  delete table[`${scopeOf(item)}/${item.name}`]
}

export function requireFreeName(project: Project, collection: Collection<Resource>, item: Resource): void {
  if (find(project, collection, scopeOf(item), item.name)) {
    throw new ApiError('ALREADY_EXISTS', `The resource '${idOf(item)}' already exists`)
  }
}

export function requireReady<Item extends Resource>(item: Item): Item {
  if (['CREATING', 'DELETING', 'PROVISIONING', 'STAGING', 'STOPPING'].includes(item.status ?? ''))
    throw notReady(idOf(item))
  return item
}

const LINK =
  /^(?:https?:\/\/[^/]+\/compute\/(?:v1|beta)\/|\/)?(?:projects\/([^/]+)\/)?(global|(?:zones|regions)\/[^/]+)\/([^/]+)\/([^/]+)$/

/** Reads a link in a request: a full URL, `projects/…`, or a path inside the caller's project. Never a bare name. */
export function parseLink(
  context: Context,
  collectionName: string,
  field: string,
  link: string,
): { project: Project; scope: Scope; name: string } {
  const [, project, scope, collection, name] = LINK.exec(link) ?? []
  if (!scope || !name || collection !== collectionName) throw invalid(field, link, 'The URL is malformed.')
  return { project: project ? context.inProject(project).project : context.project, scope, name }
}

/** The resource that a link in a request names. It must exist and be ready. */
export function resolveLink<Item extends Resource>(
  context: Context,
  collection: Collection<Item>,
  field: string,
  link: string,
): Item {
  const { project, scope, name } = parseLink(context, collection.name, field, link)
  return requireReady(get(project, collection, scope, name))
}
