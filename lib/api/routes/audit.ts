import { z } from 'zod'
import { exportAudit, listAudit, verifyAudit } from '@/lib/services/audit'
import { download } from '../download'
import { route } from '../route'
import { pageOf, paging, time } from '../schemas'

const filters = {
  actor: z.string().optional().describe('Who acted, or issued the token: an address, or part of one.'),
  action: z.string().optional().describe('An action or its start, like `member.`.'),
  target: z
    .string()
    .optional()
    .describe("Part of the target, or of its name, title or message: six or more characters of a plan's id, say."),
  project: z.string().optional(),
  from: time.optional(),
  to: time.optional(),
}

const entry = z
  .looseObject({
    position: z.int(),
    at: z.string(),
    actor: z.string(),
    issuedBy: z.string().optional().describe('Who issued the token that was used, when that was someone else.'),
    action: z.string(),
    target: z.string(),
    projects: z.array(z.string()),
    hash: z.string(),
  })
  .meta({ id: 'AuditEntry' })

export const auditRoutes = [
  route({
    method: 'GET',
    path: '/audit',
    name: 'listAudit',
    summary: 'List audit entries, newest first.',
    query: z.object({ ...filters, ...paging }),
    answer: pageOf(entry),
    handle: ({ runtime, actor, query }) => listAudit(runtime, actor, query),
  }),
  route({
    method: 'GET',
    path: '/audit/export',
    name: 'exportAudit',
    summary: 'Download every matching entry.',
    query: z.object({ ...filters, format: z.enum(['jsonl', 'csv']).default('jsonl') }),
    produces: 'text',
    handle: async ({ runtime, actor, query: { format, ...query } }) =>
      download(
        await exportAudit(runtime, actor, query, format),
        `audit.${format}`,
        format === 'csv' ? 'text/csv' : 'application/x-ndjson',
      ),
  }),
  route({
    method: 'GET',
    path: '/audit/verify',
    name: 'verifyAudit',
    summary: "Check the audit's hash chain.",
    query: z.object({
      hash: z.string().optional().describe('The head from an earlier check, which must still be in the chain.'),
    }),
    answer: z.looseObject({
      intact: z.boolean(),
      entries: z.int(),
      head: z.string().optional(),
      message: z.string().optional(),
    }),
    handle: ({ runtime, actor, query }) => verifyAudit(runtime, actor, query.hash),
  }),
]
