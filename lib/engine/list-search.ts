import { setImmediate as nextTurn } from 'node:timers/promises'
import { isObject } from '@/lib/common/json'
import { isGoogleError } from '@/lib/gcp/errors'
import { READS_AT_ONCE } from '@/lib/gcp/lanes'
import { COMPUTE_PAGE_SIZE } from '@/lib/gcp/requests'
import { lastSegment } from '@/lib/resources/model/ref'

/** From this many resources of one list, a page of it is cheaper than a call for each. */
const LIST_FROM = 6
/** Unrelated readers get a page only when they are so many that their calls would queue. */
const SHARED_LIST_FROM = READS_AT_ONCE + 1
/** Of a list that are read side by side. More would arrive faster than they can be compared. */
const MOST_STRETCHES = 10

export interface Named {
  name?: string | null
}

interface List<Item, Page> {
  /** The page that follows `previous`, or the first. */
  pageAfter(previous: Page | undefined): Promise<Page | undefined>
  /** The same in the list from this name on, if it can be asked so. */
  pageFrom(name: string, previous: Page | undefined): Promise<Page | undefined>
  itemsOf(page: Page): Item[] | undefined
}

interface Asker<Item> {
  name: string
  alone: () => Promise<Item | undefined>
  resolve: (item: Item | undefined | Promise<Item | undefined>) => void
  reject: (error: unknown) => void
}

function unlessGoogles(error: unknown): undefined {
  if (!isGoogleError(error)) throw error
  return undefined
}

/** Finds resources of one list by name. It reads pages only while enough names are missing to be worth one. */
export class ListSearch<Item extends Named, Page> {
  private readonly items = new Map<string, Item>()
  private readonly answers = new Map<string, Promise<Item | undefined>>()
  private askers: Asker<Item>[] = []
  private serving: Promise<void> | undefined
  private latest: Page | undefined
  private hasEnded = false
  private isPartial = false
  /** Pages that were read out of turn. Going through the list would bring them again. */
  private shortcuts = 0

  /** `isShared`: the askers are unrelated, so none waits for more than one page, or fails with it. */
  constructor(
    private readonly list: List<Item, Page>,
    private readonly isShared: boolean,
  ) {}

  /** `alone` reads just this one. */
  find(name: string, alone: Asker<Item>['alone']): Promise<Item | undefined> {
    const answer =
      this.answers.get(name) ??
      new Promise<Item | undefined>((resolve, reject) => {
        this.askers.push({ name, alone, resolve, reject })
        this.serving ??= this.serve()
      })
    this.answers.set(name, answer)
    return answer
  }

  private async serve(): Promise<void> {
    // Those asked for in the same turn of the event loop are counted together.
    await nextTurn()
    try {
      if (this.isShared) await this.tryFirstPage()
      while (!this.isShared && this.isWorthAPage()) {
        const reading = this.latest ? this.readPage() : this.readStretches()
        // The request leaves first, so that the work on the last page is done while Google prepares the next.
        await Promise.all([reading, nextTurn().then(() => this.handOutFound())])
      }
      this.handOutFound()
      // Missing from a partial list is unknown, not absent.
      const isComplete = this.hasEnded && !this.isPartial
      for (const { alone, resolve } of this.askers) resolve(isComplete ? undefined : alone())
    } catch (error) {
      for (const { reject } of this.askers) reject(error)
    }
    this.askers = []
    this.serving = undefined
  }

  private get missing(): string[] {
    return this.askers.map(({ name }) => name).filter((name) => !this.items.has(name))
  }

  private isWorthAPage(): boolean {
    return !this.hasEnded && this.missing.length >= LIST_FROM * (1 + this.shortcuts)
  }

  private async tryFirstPage(): Promise<void> {
    if (!this.latest && this.missing.length >= SHARED_LIST_FROM) await this.readPage().catch(unlessGoogles)
  }

  private async readPage(): Promise<void> {
    const page = await this.list.pageAfter(this.latest)
    this.latest = page
    this.hasEnded = !isObject(page) || !page.nextPageToken
    this.isPartial ||= isObject(page) && Boolean(page.missingZones ?? page.unreachables)
    this.take(page)
  }

  /** Each page needs the last one's token. The names that are wanted say where else to start. */
  private async readStretches(): Promise<void> {
    const names = this.missing.sort()
    const pages = Math.ceil(names.length / COMPUTE_PAGE_SIZE / MOST_STRETCHES)
    const starts = names.filter((_, index) => index > 0 && index % (pages * COMPUTE_PAGE_SIZE) === 0)
    await Promise.all([this.readFirst(pages), ...starts.map((name) => this.readFrom(name, pages))])
  }

  private async readFirst(pages: number): Promise<void> {
    for (let left = pages; left > 0 && !this.hasEnded; left--) {
      await this.readPage()
      this.handOutSoon()
    }
  }

  private async readFrom(name: string, pages: number): Promise<void> {
    let page: Page | undefined
    for (let left = pages; left > 0 && !this.hasEnded && this.askers.length > 0; left--) {
      // The list itself is there to fall back on.
      page = await this.list.pageFrom(name, page).catch(unlessGoogles)
      if (this.take(page) === 0) return
      this.shortcuts++
      this.handOutSoon()
    }
  }

  /** The next request leaves first. */
  private handOutSoon(): void {
    setImmediate(() => this.handOutFound())
  }

  /** Says how many items the page has. */
  private take(page: Page | undefined): number {
    const items = (page && this.list.itemsOf(page)) ?? []
    for (const item of items) this.items.set(lastSegment(item.name ?? ''), item)
    return items.length
  }

  private handOutFound(): void {
    this.askers = this.askers.filter(({ name, resolve }) => {
      const item = this.items.get(name)
      if (item) resolve(item)
      return !item
    })
  }
}
