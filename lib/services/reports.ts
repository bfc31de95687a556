import { scopeOf } from '@/lib/auth/authorize'
import type { Actor } from '@/lib/common/actor'
import { invalid } from '@/lib/common/errors'
import { containsWords, wordsOf } from '@/lib/common/search'
import { listed } from '@/lib/common/words'
import { withFormerProjects } from '@/lib/inventory/hosts/former-projects'
import type { Report, ReportRow } from '@/lib/inventory/reports/report'
import { reportCsv, searchTextOf, type ReportEntry } from '@/lib/inventory/reports/table'
import type { Runtime } from '@/lib/runtime'
import { concealmentFor, seesLiveValues } from './concealment'
import { freshnessOf, lookAtFleet, projectsAsked, type FleetQuery, type Freshness } from './fleet'
import { badPageToken, type Paging } from './paging'

export interface ReportQuery extends FleetQuery, Paging {
  /** Words that must all occur in a row. */
  q?: string
  /** By the names of the report's filters. */
  filters?: Partial<Record<string, string>>
}

export interface ReportPage<Row> extends Freshness {
  items: Row[]
  nextPageToken?: string
  /** On all pages together. */
  total: number
  /** The values that there are to filter by, by the filters' names. */
  choices: Record<string, string[]>
}

const PAGE_SIZE = { usual: 100, most: 1000 }

function checkFilters<Row extends ReportRow>(report: Report<Row>, { filters = {} }: ReportQuery): void {
  const problems = report.filters.flatMap(({ name, options }) => {
    const value = filters[name]
    if (!value || !options || Object.hasOwn(options, value)) return []
    return { path: name, message: `For ${name}, use ${listed(Object.keys(options), 'or', Infinity)}.` }
  })
  if (problems.length > 0) throw invalid(problems)
}

/** A search that matched hidden text would give it away letter by letter, so it looks at what is shown. */
async function withSecretsMasked<Row extends ReportRow>(
  runtime: Runtime,
  actor: Actor,
  report: Report<Row>,
  entries: ReportEntry<Row>[],
  words: string[],
): Promise<ReportEntry<Row>[]> {
  if (seesLiveValues(actor)) return entries
  const rows = entries.map(({ row }) => row)
  const { holdsSecrets, settings } = await concealmentFor(runtime, actor, rows)
  return entries.flatMap((entry) => {
    const { resource } = entry.row
    if (!holdsSecrets(resource)) return entry
    const written = Object.entries(entry.row).filter(([key]) => report.usersKeys.includes(key))
    const row = { ...entry.row, ...settings(resource, Object.fromEntries(written)) }
    return containsWords(searchTextOf(report, row), words) ? { ...entry, row } : []
  })
}

/** Here too, a search looks at what is shown. */
function withinScope<Row extends ReportRow>(
  actor: Actor,
  report: Report<Row>,
  entries: ReportEntry<Row>[],
  words: string[],
): ReportEntry<Row>[] {
  const [scope, { limitedTo }] = [scopeOf(actor), report]
  if (!scope || !limitedTo) return entries
  return entries.flatMap((entry) => {
    const row = limitedTo(entry.row, scope)
    if (row === entry.row) return entry
    return containsWords(searchTextOf(report, row), words) ? { ...entry, row } : []
  })
}

async function findEntries<Row extends ReportRow>(
  runtime: Runtime,
  actor: Actor,
  report: Report<Row>,
  query: ReportQuery,
): Promise<{ entries: ReportEntry<Row>[] } & Freshness & Pick<ReportPage<Row>, 'choices'>> {
  const look = await lookAtFleet(runtime, actor, query, report.parts)
  checkFilters(report, query)
  const words = wordsOf(query.q ?? '')
  const isWhole = report.outlivesProjects && !projectsAsked(runtime, actor, query.project)
  const fleet = isWhole ? await withFormerProjects(runtime.store, look.fleet) : look.fleet
  const { entries, choices } = fleet.report(report, words, query.filters ?? {})
  return {
    entries: await withSecretsMasked(runtime, actor, report, withinScope(actor, report, entries, words), words),
    choices,
    ...freshnessOf(look, report.parts),
  }
}

/** A page of a report, the worst rows first. */
export async function getReport<Row extends ReportRow>(
  runtime: Runtime,
  actor: Actor,
  report: Report<Row>,
  query: ReportQuery,
): Promise<ReportPage<Row>> {
  const { entries, ...rest } = await findEntries(runtime, actor, report, query)
  const prefix = `${report.name} `
  const token = query.pageToken && Buffer.from(query.pageToken, 'base64url').toString()
  if (query.pageToken && !token?.startsWith(prefix)) throw badPageToken()
  const after = token?.slice(prefix.length)
  const left = after ? entries.filter(({ place }) => place > after) : entries
  const size = Math.min(query.pageSize ?? PAGE_SIZE.usual, PAGE_SIZE.most)
  const parted = report.keepsResourcesWhole ? left[size]?.row.resource : undefined
  const startOfParted = parted ? left.findIndex(({ row }) => row.resource === parted) : 0
  const page = left.slice(0, startOfParted || size)
  const last = page.length < left.length ? page.at(-1) : undefined
  return {
    items: page.map(({ row }) => row),
    nextPageToken: last && Buffer.from(prefix + last.place).toString('base64url'),
    total: entries.length,
    ...rest,
  }
}

/** Every page of a report. */
export async function getReportAsCsv<Row extends ReportRow>(
  runtime: Runtime,
  actor: Actor,
  report: Report<Row>,
  query: ReportQuery,
): Promise<string> {
  const { entries, ...freshness } = await findEntries(runtime, actor, report, query)
  return reportCsv(report, entries, freshness)
}
