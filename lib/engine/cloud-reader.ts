import type { GoogleRequest } from '@/lib/common/google'
import { isObject } from '@/lib/common/json'
import type { Gcp } from '@/lib/gcp'
import { isNotFound } from '@/lib/gcp/errors'
import { projectOf } from '@/lib/gcp/requests'
import type { Cloud, OneOf } from '@/lib/resources/model/cloud'
import { lastSegment } from '@/lib/resources/model/ref'

/** From this many resources of one list, listing takes fewer calls than is worth its size. */
const LIST_FROM = 6
const CATALOG_LIFETIME_MS = 5 * 60_000

interface Cached {
  until: number
  pages: Promise<unknown[]>
}

const catalogs = new WeakMap<Gcp, Map<string, Cached>>()

function keyOf({ api, method, params }: GoogleRequest): string {
  return `${api} ${method} ${JSON.stringify(params)}`
}

class CloudReader implements Cloud {
  private readonly answers = new Map<string, Promise<unknown>>()
  private readonly waiting = new Map<string, { names: Set<string>; turn: Promise<void> }>()

  constructor(
    private readonly gcp: Gcp,
    private readonly permit?: (project: string) => void,
  ) {}

  private once<Answer>(key: string, load: () => Promise<Answer>): Promise<Answer> {
    if (!this.answers.has(key)) this.answers.set(key, load())
    return this.answers.get(key) as Promise<Answer>
  }

  private checkPermitted(request: GoogleRequest): void {
    const project = projectOf(request)
    if (project) this.permit?.(project)
  }

  private async send<Answer>(request: GoogleRequest<Answer>): Promise<Answer | undefined> {
    this.checkPermitted(request)
    try {
      return await this.gcp.read(request)
    } catch (error) {
      if (isNotFound(error)) return undefined
      throw error
    }
  }

  get<Answer>(request: GoogleRequest<Answer>): Promise<Answer | undefined> {
    return this.once(`get ${keyOf(request)}`, () => this.send(request))
  }

  pages<Page>(request: GoogleRequest<Page>): Promise<Page[]> {
    return this.once(`pages ${keyOf(request)}`, async () => {
      const pages: Page[] = []
      let page = await this.send(request)
      while (page !== undefined) {
        pages.push(page)
        const pageToken = isObject(page) ? page.nextPageToken : undefined
        page = pageToken ? await this.gcp.read({ ...request, params: { ...request.params, pageToken } }) : undefined
      }
      return pages
    })
  }

  async catalog<Page>(request: GoogleRequest<Page>): Promise<Page[]> {
    this.checkPermitted(request)
    const cache = catalogs.get(this.gcp) ?? new Map<string, Cached>()
    catalogs.set(this.gcp, cache)
    const key = keyOf(request)
    if ((cache.get(key)?.until ?? 0) < Date.now()) {
      for (const [other, { until }] of cache) if (until < Date.now()) cache.delete(other)
      const pages = this.pages(request)
      cache.set(key, { until: Date.now() + CATALOG_LIFETIME_MS, pages })
      pages.catch(() => cache.delete(key))
    }
    return cache.get(key)?.pages as Promise<Page[]>
  }

  async one<Item extends { name?: string | null }, Page>({
    get,
    list,
    itemsOf,
    name,
  }: OneOf<Item, Page>): Promise<Item | undefined> {
    const key = `items ${keyOf(list)}`
    // Those asked for in the same turn of the event loop are counted together.
    const batch = this.waiting.get(key) ?? {
      names: new Set<string>(),
      turn: new Promise((resolve) => setImmediate(resolve)),
    }
    this.waiting.set(key, batch)
    batch.names.add(name)
    await batch.turn
    if (batch.names.size < LIST_FROM) return this.get(get)

    const { items, isPartial } = await this.once(key, async () => {
      const pages = await this.pages(list)
      const named = pages
        .flatMap((page) => itemsOf(page) ?? [])
        .map((item) => [lastSegment(item.name ?? ''), item] as const)
      return {
        items: new Map(named),
        isPartial: pages.some((page) => isObject(page) && (page.missingZones ?? page.unreachables)),
      }
    })
    // Missing from a partial list is unknown, not absent.
    return items.get(name) ?? (isPartial ? this.get(get) : undefined)
  }
}

/** A fresh view of the cloud, for one plan or one page. `permit` throws for a project that may not be read. */
export function cloudReader(gcp: Gcp, permit?: (project: string) => void): Cloud {
  return new CloudReader(gcp, permit)
}
