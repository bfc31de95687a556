import { AppError } from '@/lib/common/errors'
import type { KindName } from '@/lib/common/kind-name'
import { objectAt, textAt } from '@/lib/common/paths'
import { containsWords, wordsOf } from '@/lib/common/search'
import { PROPERTIES } from '@/lib/resources/resource-policy/snapshot-fields'
import { typeOf } from '@/lib/resources/resource-policy/types'
import { hasDrifted, type Site, type Tracked } from './site'

export const SORT_KEYS = ['name', 'kind', 'project', 'location', 'status', 'drift'] as const
export type SortKey = (typeof SORT_KEYS)[number]

export interface ResourceFilter {
  /** Words that must all occur in its name, place, description, labels, version, channel or type of policy. */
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
  site: Site
  /** What a search looks through, in lower case. */
  text: string
  place: string
}

const LABEL_PATHS = ['resourceLabels', 'config.labels', 'nodeAffinityLabels', `${PROPERTIES}.labels`]

function textOf({ name, parent, project, location, version, spec }: Tracked): string {
  const labels = LABEL_PATHS.flatMap((path) =>
    Object.entries(objectAt(spec, path) ?? {}).map((label) => label.join('=')),
  )
  const described = [textAt(spec, 'description'), textAt(spec, 'releaseChannel.channel'), typeOf(spec)?.label]
  return [name, parent, project, location, version, ...described, ...labels].join(' ').toLowerCase()
}

export function hasWords(resource: Tracked, q: string): boolean {
  return containsWords(textOf(resource), wordsOf(q))
}

/** Where a resource stands in an order. No two have the same, so a page can start after one that has since gone. */
function placeOf(resource: Tracked, sort: string): string {
  const key = sort.replace('-', '') as SortKey
  const value = key === 'drift' ? String(resource.drift.length).padStart(4, '0') : (resource[key] ?? '')
  return `${value} ${resource.name} ${resource.id}`
}

const compare = (a: string, b: string, sort: string): number =>
  (a < b ? -1 : a > b ? 1 : 0) * (sort.startsWith('-') ? -1 : 1)

/**
 * The resources of some sites, of one kind or of all, ready to be searched in any order. A sync replaces one site
 * at a time, so an order is brought up to date and not made anew.
 */
export class ResourceIndex {
  readonly #orders = new Map<string, { sites: readonly Site[]; entries: Entry[] }>()
  readonly #choices = new WeakMap<Site, { locations: string[]; statuses: string[] }>()

  constructor(private readonly kind: KindName | undefined) {}

  #resourcesOf({ resources }: Site): Tracked[] {
    return resources.filter(({ kind }) => kind === (this.kind ?? kind))
  }

  #inOrder(sites: readonly Site[], sort: string): Entry[] {
    const earlier = this.#orders.get(sort)
    if (earlier?.sites === sites) return earlier.entries
    const [known, current] = [new Set(earlier?.sites), new Set(sites)]
    const entries = earlier?.entries.filter(({ site }) => current.has(site)) ?? []
    for (const site of sites.filter((one) => !known.has(one))) {
      for (const resource of this.#resourcesOf(site))
        entries.push({ resource, site, text: textOf(resource), place: placeOf(resource, sort) })
    }
    // Sorting takes one pass over what is in order already.
    entries.sort((a, b) => compare(a.place, b.place, sort))
    this.#orders.set(sort, { sites, entries })
    return entries
  }

  find(sites: readonly Site[], { q = '', location, status, drifted, sort = 'name' }: ResourceFilter): Tracked[] {
    const words = wordsOf(q)
    const found: Tracked[] = []
    for (const { resource, text } of this.#inOrder(sites, sort)) {
      if (!containsWords(text, words)) continue
      if ((location && resource.location !== location) || (status && resource.status !== status)) continue
      if (drifted === undefined || drifted === hasDrifted(resource)) found.push(resource)
    }
    return found
  }

  /** The values that there are to filter by. */
  choices(sites: readonly Site[]): { locations: string[]; statuses: string[] } {
    const distinct = (values: string[]): string[] => [...new Set(values)].sort()
    const all = sites.map((site) => {
      const own = this.#choices.get(site) ?? {
        locations: distinct(this.#resourcesOf(site).flatMap(({ location }) => location ?? [])),
        statuses: distinct(this.#resourcesOf(site).map(({ status }) => status)),
      }
      this.#choices.set(site, own)
      return own
    })
    return {
      locations: distinct(all.flatMap((own) => own.locations)),
      statuses: distinct(all.flatMap((own) => own.statuses)),
    }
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
