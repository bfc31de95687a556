import { AppError } from '@/lib/common/errors'
import { objectAt, textAt } from '@/lib/common/paths'
import type { Tracked } from './site'

export const SORT_KEYS = ['name', 'kind', 'project', 'location', 'status', 'drift'] as const
export type SortKey = (typeof SORT_KEYS)[number]

export interface ResourceFilter {
  /** Words that must all occur in its name, place, description, labels, version or channel. */
  q?: string
  location?: string
  /** Google's own word. */
  status?: string
  drifted?: boolean
  /** A key of `SORT_KEYS`, with `-` before it for descending order. */
  sort?: string
}

interface Entry {
  resource: Tracked
  /** In lower case. */
  text: string
}

export interface ResourceIndex {
  /** The values that there are to filter by. */
  locations: string[]
  statuses: string[]
  /** In order. */
  find(filter: ResourceFilter): Tracked[]
}

// Most sites outlive many indexes.
const entries = new WeakMap<Tracked, Entry>()

function entryOf(resource: Tracked): Entry {
  const { name, parent, project, location, version, spec } = resource
  const entry = entries.get(resource) ?? {
    resource,
    text: [
      ...[
        name,
        parent,
        project,
        location,
        version,
        textAt(spec, 'description'),
        textAt(spec, 'releaseChannel.channel'),
      ],
      ...['resourceLabels', 'config.labels', 'nodeAffinityLabels'].flatMap((path) =>
        Object.entries(objectAt(spec, path) ?? {}).map((label) => label.join('=')),
      ),
    ]
      .join(' ')
      .toLowerCase(),
  }
  entries.set(resource, entry)
  return entry
}

/** Where a resource stands in an order. No two have the same, so a page can start after one that has since gone. */
function placeOf(resource: Tracked, sort: string): string {
  const key = sort.replace('-', '') as SortKey
  const value = key === 'drift' ? String(resource.drift.length).padStart(4, '0') : (resource[key] ?? '')
  return `${value} ${resource.name} ${resource.id}`
}

const compare = (a: string, b: string, sort: string): number =>
  (a < b ? -1 : a > b ? 1 : 0) * (sort.startsWith('-') ? -1 : 1)

export function indexOf(resources: readonly Tracked[]): ResourceIndex {
  const orders = new Map<string, Entry[]>()
  function inOrder(sort: string): Entry[] {
    const order =
      orders.get(sort) ??
      resources
        .map((resource) => ({ resource, place: placeOf(resource, sort) }))
        .sort((a, b) => compare(a.place, b.place, sort))
        .map(({ resource }) => entryOf(resource))
    orders.set(sort, order)
    return order
  }
  return {
    locations: [...new Set(resources.flatMap(({ location }) => location ?? []))].sort(),
    statuses: [...new Set(resources.map(({ status }) => status))].sort(),
    find({ q = '', location, status, drifted, sort = 'name' }) {
      const words = q.toLowerCase().split(/\s+/).filter(Boolean)
      const found: Tracked[] = []
      for (const { resource, text } of inOrder(sort)) {
        if (!words.every((word) => text.includes(word))) continue
        if ((location && resource.location !== location) || (status && resource.status !== status)) continue
        if (drifted === undefined || drifted === (resource.deleted ?? resource.drift.length > 0)) found.push(resource)
      }
      return found
    },
  }
}

/** One page of resources that are in the order of `sort`. */
export function pageOfResources(
  found: readonly Tracked[],
  { sort = 'name', pageSize, pageToken }: { sort?: string; pageSize: number; pageToken?: string },
): { items: Tracked[]; nextPageToken?: string } {
  const after = pageToken && Buffer.from(pageToken, 'base64url').toString()
  if (after !== undefined && !after.startsWith(`${sort} `)) {
    throw new AppError('bad_request', 'pageToken must be the nextPageToken of an earlier page in the same order.')
  }
  const start = after ? found.findIndex((one) => compare(`${sort} ${placeOf(one, sort)}`, after, sort) > 0) : 0
  const items = start < 0 ? [] : found.slice(start, start + pageSize)
  const last = start + pageSize < found.length ? items.at(-1) : undefined
  return { items, nextPageToken: last && Buffer.from(`${sort} ${placeOf(last, sort)}`).toString('base64url') }
}
