import { setImmediate as nextTurn } from 'node:timers/promises'
import { isObject } from '@/lib/common/json'
import { lastSegment } from '@/lib/resources/model/ref'

/** From this many resources of one list, a page of it is cheaper than a call for each. */
const LIST_FROM = 6

export interface Named {
  name?: string | null
}

interface Asker<Item> {
  name: string
  alone: () => Promise<Item | undefined>
  resolve: (item: Item | undefined | Promise<Item | undefined>) => void
  reject: (error: unknown) => void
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

  constructor(
    private readonly pageAfter: (previous: Page | undefined) => Promise<Page | undefined>,
    private readonly itemsOf: (page: Page) => Item[] | undefined,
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
      while (this.isWorthAPage()) {
        const reading = this.readPage()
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

  private isWorthAPage(): boolean {
    return !this.hasEnded && this.askers.filter(({ name }) => !this.items.has(name)).length >= LIST_FROM
  }

  private async readPage(): Promise<void> {
    const page = await this.pageAfter(this.latest)
    this.latest = page
    this.hasEnded = !isObject(page) || !page.nextPageToken
    this.isPartial ||= isObject(page) && Boolean(page.missingZones ?? page.unreachables)
    for (const item of (page && this.itemsOf(page)) ?? []) this.items.set(lastSegment(item.name ?? ''), item)
  }

  private handOutFound(): void {
    this.askers = this.askers.filter(({ name, resolve }) => {
      const item = this.items.get(name)
      if (item) resolve(item)
      return !item
    })
  }
}
