import { csvOf } from '@/lib/common/csv'
import type { Problem } from '@/lib/common/problem'
import { containsWords } from '@/lib/common/search'
import { plain } from '@/lib/common/sentence'
import { surveyOf, type Site } from '../site'
import type { Report, ReportRow } from './report'

/** A row, with what searching and paging need of it. */
export interface ReportEntry<Row> {
  row: Row
  /** When the oldest of the parts that it is made from was read. */
  readAt: string
  /** No two have the same, so a page can start after a row that has since gone. */
  place: string
  text: string
  /** For each of the report's filters. */
  values: string[][]
}

/** What a search looks through, in lower case. */
export function searchTextOf<Row extends ReportRow>(report: Report<Row>, row: Row): string {
  return [row.project, ...report.columns.map(({ text }) => text(row))].join(' ').toLowerCase()
}

function entriesOf<Row extends ReportRow>(report: Report<Row>, site: Site): ReportEntry<Row>[] {
  const [readAt = site.at] = report.parts.flatMap((part) => site.readAt[part] ?? []).sort()
  return report.rows(surveyOf(site)).map((row) => ({
    row,
    readAt,
    place: `${report.rank(row)} ${row.resource}`,
    text: searchTextOf(report, row),
    values: report.filters.map(({ valuesOf }) => valuesOf(row)),
  }))
}

/** A report's rows for some sites, in order. A sync replaces one site at a time, so the other sites' rows are kept. */
export class ReportTable<Row extends ReportRow> {
  readonly #ofSite = new WeakMap<Site, { entries: ReportEntry<Row>[]; choices: string[][] }>()
  #sites: readonly Site[] = []
  #entries: ReportEntry<Row>[] = []

  constructor(private readonly report: Report<Row>) {}

  #of(site: Site): { entries: ReportEntry<Row>[]; choices: string[][] } {
    const known = this.#ofSite.get(site)
    if (known) return known
    const entries = entriesOf(this.report, site)
    const choices = this.report.filters.map(({ offeredOf }, at) => [
      ...new Set(entries.flatMap(({ row, values }) => offeredOf?.(row) ?? values[at] ?? [])),
    ])
    this.#ofSite.set(site, { entries, choices })
    return { entries, choices }
  }

  #inOrder(sites: readonly Site[]): ReportEntry<Row>[] {
    if (sites === this.#sites) return this.#entries
    const [known, current] = [new Set(this.#sites), new Set(sites)]
    const gone = new Set(this.#sites.flatMap((site) => (current.has(site) ? [] : site.project)))
    const added = sites.flatMap((site) => (known.has(site) ? [] : this.#of(site).entries))
    // Sorting takes one pass over what is in order already.
    this.#entries = this.#entries
      .filter(({ row }) => !gone.has(row.project))
      .concat(added)
      .sort((a, b) => (a.place < b.place ? -1 : 1))
    this.#sites = sites
    return this.#entries
  }

  /** `chosen` has a value for some filters, by their names. */
  find(sites: readonly Site[], words: string[], chosen: Partial<Record<string, string>>): ReportEntry<Row>[] {
    const wanted = this.report.filters.flatMap(({ name, spelled }, at) => {
      const typed = chosen[name]
      return typed ? { at, value: spelled?.(typed) ?? typed } : []
    })
    return this.#inOrder(sites).filter(
      ({ text, values }) => wanted.every(({ at, value }) => values[at]?.includes(value)) && containsWords(text, words),
    )
  }

  /** The values that there are to filter by, by the filters' names. */
  choices(sites: readonly Site[]): Record<string, string[]> {
    const valuesAt = (at: number): string[] => [...new Set(sites.flatMap((site) => this.#of(site).choices[at] ?? []))]
    return Object.fromEntries(this.report.filters.map(({ name }, at) => [name, valuesAt(at).sort()]))
  }
}

/** What could not be read has rows of its own, so that a file never looks more complete than it is. */
export function reportCsv<Row extends ReportRow>(
  { columns }: Report<Row>,
  entries: readonly Pick<ReportEntry<Row>, 'row' | 'readAt'>[],
  { warnings, readAt }: { warnings: readonly Problem[]; readAt?: string },
): string {
  return csvOf([
    ['resource', 'project', ...columns.map(({ key }) => key), 'readAt', 'warning'],
    ...entries.map(({ row, readAt }) => [
      row.resource,
      row.project,
      ...columns.map(({ text }) => text(row)),
      readAt,
      '',
    ]),
    ...warnings.map(({ resource, message }) => [resource, '', ...columns.map(() => ''), readAt, plain(message)]),
  ])
}
