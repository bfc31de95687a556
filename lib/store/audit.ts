import { and, arrayContains, asc, desc, eq, gt, gte, lt, sql } from 'drizzle-orm'
import { onlyAbout } from './fragments'
import type { Connection } from './connection'
import { audit } from './schema/governance'

// The audit is append-only: there is no query here that updates or deletes.

export type AuditRow = typeof audit.$inferSelect

export interface AuditFilter {
  actor?: string
  /** An action, or the start of one, like `member.`. */
  action?: string
  /** Part of the target. */
  target?: string
  project?: string
  from?: Date
  to?: Date
  /** Only entries about projects, and about none but these (any, if `true`). */
  within?: readonly string[] | true
  before?: number
}

export async function appendAuditRow(store: Connection, row: AuditRow): Promise<void> {
  await store.db.insert(audit).values(row)
}

/** Newest first. */
export function selectAudit(store: Connection, filter: AuditFilter, limit: number): Promise<AuditRow[]> {
  const { actor, action, target, project, from, to, within, before } = filter
  const conditions = [
    actor ? eq(audit.actor, actor) : undefined,
    action ? sql`starts_with(${audit.action}, ${sql.param(action, audit.action)})` : undefined,
    target ? sql`strpos(${audit.target}, ${sql.param(target, audit.target)}) > 0` : undefined,
    project ? arrayContains(audit.projects, [project]) : undefined,
    from && gte(audit.at, from),
    to && lt(audit.at, to),
    within && sql`cardinality(${audit.projects}) > 0`,
    within && within !== true ? onlyAbout(audit.projects, within) : undefined,
    before === undefined ? undefined : lt(audit.position, before),
  ]
  return store.db
    .select()
    .from(audit)
    .where(and(...conditions))
    .orderBy(desc(audit.position))
    .limit(limit)
}

/** Oldest first. */
export function auditRowsAfter(store: Connection, position: number, limit: number): Promise<AuditRow[]> {
  return store.db.select().from(audit).where(gt(audit.position, position)).orderBy(asc(audit.position)).limit(limit)
}
