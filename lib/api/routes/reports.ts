import { z } from 'zod'
import { capitalised, listed } from '@/lib/common/words'
import { REPORTS } from '@/lib/inventory/reports'
import type { Report } from '@/lib/inventory/reports/report'
import { getReport, getReportAsCsv, type ReportQuery } from '@/lib/services/reports'
import { download } from '../download'
import { route, type Route } from '../route'
import { fleetQuery, freshness, pageOf, paging } from '../schemas'

function withFilters({ project, refresh, q, pageSize, pageToken, ...filters }: ReportQuery): ReportQuery {
  return { project, refresh, q, pageSize, pageToken, filters: filters as ReportQuery['filters'] }
}

function routesOf(report: Report): Route[] {
  const filters = report.filters.map(({ name, label, options }): [string, z.ZodType] => [
    name,
    z
      .string()
      .optional()
      .describe(options ? `${listed(Object.keys(options), 'or', Infinity)}.` : `${label}.`),
  ])
  const q = z
    .string()
    .optional()
    .describe("Words that must all occur in a row. Part of a server's id needs six characters.")
  const query = z.object({ ...fleetQuery, q, ...(Object.fromEntries(filters) as object) })
  return [
    route({
      method: 'GET',
      path: `/reports/${report.name}`,
      name: `get${capitalised(report.name)}Report`,
      summary: report.about,
      query: query.extend(paging),
      answer: pageOf(report.schema).extend({ total: z.int(), ...freshness }),
      handle: ({ runtime, actor, query }) => getReport(runtime, actor, report, withFilters(query)),
    }),
    route({
      method: 'GET',
      path: `/reports/${report.name}.csv`,
      name: `download${capitalised(report.name)}Report`,
      summary: `Write every page of the ${report.name} report as CSV.`,
      query,
      produces: 'text',
      handle: async ({ runtime, actor, query }) =>
        download(await getReportAsCsv(runtime, actor, report, withFilters(query)), `${report.name}.csv`, 'text/csv'),
    }),
  ]
}

export const reportRoutes = REPORTS.flatMap(routesOf)
