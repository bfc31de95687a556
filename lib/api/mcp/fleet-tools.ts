import { z } from 'zod'
import { invalid } from '@/lib/common/errors'
import { FINDING_TITLES } from '@/lib/common/finding'
import { objectsAt } from '@/lib/common/paths'
import { listed, quoted } from '@/lib/common/words'
import { manifestFor } from '@/lib/inventory/manifests'
import { REPORTS } from '@/lib/inventory/reports'
import type { Report } from '@/lib/inventory/reports/report'
import { KINDS } from '@/lib/resources/registry'
import { listFindings } from '@/lib/services/findings'
import { pageByOffset } from '@/lib/services/paging'
import { getReport } from '@/lib/services/reports'
import { listResources } from '@/lib/services/resource-list'
import { getResource, listProjects } from '@/lib/services/resources'
import { abridgedPage } from './brevity'
import { fleetQuery, paging, shortText, tool } from './tool'

function reportInWords({ name, about, filters }: Report): string {
  const named = filters.map(({ name, options }) => (options ? `${name} (${Object.keys(options).join(', ')})` : name))
  return `${name}: ${about} Filters: ${named.join(', ')}.`
}

/** A filter that did nothing would pass the whole report off as its matches. */
function reportWith(name: string, filters: object): Report {
  const report = REPORTS.find((one) => one.name === name)
  if (!report) throw invalid([{ path: 'name', message: `There is no report ${quoted(name)}.` }])
  const known = report.filters.map((filter) => filter.name)
  const unknown = Object.keys(filters).find((key) => !known.includes(key))
  if (unknown === undefined) return report
  const message = `The ${name} report has no filter ${quoted(unknown)}. Use ${listed(known, 'or', Infinity)}.`
  throw invalid([{ path: 'filters', message }])
}

export const fleetTools = [
  tool({
    name: 'list_projects',
    title: 'List projects',
    description: 'Lists the Google Cloud projects that you can see.',
    input: z.strictObject(paging),
    handle: async ({ runtime, actor }, page) => pageByOffset(await listProjects(runtime, actor), page),
  }),
  tool({
    name: 'search_resources',
    title: 'Search the fleet',
    description:
      'Finds resources, with their status, monthly list price and the paths of fields that have drifted. ' +
      'read_resource gives the settings of one. `warnings` and `pending` say what could not be read, or not yet.',
    input: z.strictObject({
      ...fleetQuery,
      kind: shortText.optional().describe(
        `${listed(
          KINDS.map(({ name }) => name),
          'or',
          Infinity,
        )}.`,
      ),
      q: shortText.optional().describe('Words to find in the name, place, description, labels, version or channel.'),
      location: shortText.optional(),
      status: shortText.optional().describe("Google's own word, like RUNNING."),
      drifted: z.boolean().optional().describe('Only those that differ from what Plumbline last applied.'),
      ...paging,
    }),
    handle: async ({ runtime, actor }, query) => {
      const { items, locations, statuses, ...page } = await listResources(runtime, actor, query)
      const rows = items.map(({ spec, seenAt, drift, ...row }) => ({ ...row, drift: drift.map(({ path }) => path) }))
      return abridgedPage({ ...page, items: rows })
    },
  }),
  tool({
    name: 'read_resource',
    title: 'Read a resource',
    description:
      "Reads one resource from Google now, as a manifest. A cluster's pools are only named: each is a resource, " +
      "whose id is the cluster's and /nodePools/NAME.",
    input: z.strictObject({ id: shortText.describe('Like projects/P/locations/L/clusters/NAME.') }),
    handle: async ({ runtime, actor }, { id }) => {
      const { ref, spec, raw, incarnation, ...state } = await getResource(runtime, actor, id)
      // Not abridged: lists and maps are whole values, so a part of one that was sent back would remove the rest.
      const { nodePools, ...own } = spec
      const pools = nodePools ? objectsAt(spec, 'nodePools').map(({ name }) => name) : undefined
      return { id: ref.id, ...state, manifest: manifestFor(ref, own), pools }
    },
  }),
  tool({
    name: 'list_findings',
    title: 'List findings',
    description: 'Lists what needs attention in the fleet, the most urgent first, with a count for each rule.',
    input: z.strictObject({
      ...fleetQuery,
      rule: shortText.optional().describe(`${listed(Object.keys(FINDING_TITLES), 'or', Infinity)}.`),
      resource: shortText.optional().describe("A resource's id."),
      ...paging,
    }),
    handle: async ({ runtime, actor }, query) => {
      const { counts, ...page } = await listFindings(runtime, actor, query)
      return abridgedPage({ ...page, counts: Object.fromEntries(counts.map(({ rule, count }) => [rule, count])) })
    },
  }),
  tool({
    name: 'read_report',
    title: 'Read a report',
    description: [
      'Reads a report, the worst rows first. What could not be read is unknown, never fine.',
      ...REPORTS.map(reportInWords),
    ].join('\n'),
    input: z.strictObject({
      name: z.enum(REPORTS.map(({ name }) => name)),
      ...fleetQuery,
      q: shortText
        .optional()
        .describe("Words that must all occur in a row. Part of a server's id needs six characters."),
      filters: z.record(z.string(), shortText).optional().describe('Like { "status": "overdue" }.'),
      ...paging,
    }),
    handle: async ({ runtime, actor }, { name, ...query }) => {
      const { choices, ...page } = await getReport(runtime, actor, reportWith(name, query.filters ?? {}), query)
      return abridgedPage(page)
    },
  }),
]
