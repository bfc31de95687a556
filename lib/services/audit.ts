import { hasRole, limitOf, requireAccess, visibleProjects } from '@/lib/auth/authorize'
import type { Actor } from '@/lib/common/actor'
import { csvOf } from '@/lib/common/csv'
import { AUDIT_WORDS, type AuditCheck, type AuditEntry } from '@/lib/common/governance'
import { textAt } from '@/lib/common/paths'
import { containsWord } from '@/lib/common/search'
import { checkAuditChain } from '@/lib/governance/audit'
import type { Runtime } from '@/lib/runtime'
import { selectAudit, type AuditFilter } from '@/lib/store/audit'
import { findReview } from '@/lib/store/reviews'
import { pageByPosition, type Paging } from './paging'
import { veilFor } from './veil'

export type AuditQuery = Omit<AuditFilter, 'within' | 'before'>

const CSV_COLUMNS = ['position', 'at', 'actor', 'issuedBy', 'action', 'target', 'projects', 'detail', 'hash'] as const

function shows({ target, detail }: AuditEntry, part: string): boolean {
  const texts = [target, ...AUDIT_WORDS.map((path) => textAt(detail, path))]
  const bare = (text: string = ''): string => text.replaceAll('`', '').toLowerCase()
  return texts.some((text) => containsWord(bare(text), bare(part)))
}

/** Newest first. Only an admin sees the entries that are about no project: sign-ins, members, tokens and rules. */
export async function listAudit(
  runtime: Runtime,
  actor: Actor,
  { pageSize, pageToken, ...filter }: AuditQuery & Paging = {},
): Promise<{ items: AuditEntry[]; nextPageToken?: string }> {
  requireAccess(runtime, actor, 'viewer', filter.project ? [filter.project] : [])
  const within = hasRole(actor, 'admin') ? undefined : (visibleProjects(runtime, actor) ?? true)
  const [who, target] = [filter.actor?.trim(), filter.target?.trim()]
  const { over } = await veilFor(runtime, actor)
  return pageByPosition(
    { pageSize, pageToken },
    (before, limit) => selectAudit(runtime.store, { ...filter, actor: who, target, within, before }, limit),
    ({ entry, hash }) => {
      const shown = over({ ...entry, hash })
      return !limitOf(actor) || !target || shows(shown, target) ? shown : undefined
    },
  )
}

/** The positions of those that format v1 logged as rejections, although the author withdrew the plan. */
export async function v1WithdrawalsAmong({ store }: Runtime, entries: readonly AuditEntry[]): Promise<number[]> {
  const positions: number[] = []
  for (const { position, target } of entries.filter(({ action }) => action === 'plan.reject'))
    if ((await findReview(store, target.replace('plans/', '')))?.status === 'withdrawn') positions.push(position)
  return positions
}

/** Every entry that matches, newest first. */
export async function exportAudit(
  runtime: Runtime,
  actor: Actor,
  query: AuditQuery,
  format: 'csv' | 'jsonl',
): Promise<string> {
  const entries: AuditEntry[] = []
  let pageToken: string | undefined
  do {
    const page = await listAudit(runtime, actor, { ...query, pageSize: 500, pageToken })
    entries.push(...page.items)
    pageToken = page.nextPageToken
  } while (pageToken)
  if (format === 'jsonl') return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
  const rows = entries.map((entry) =>
    CSV_COLUMNS.map((column) => (column === 'projects' ? entry.projects.join(' ') : entry[column])),
  )
  return csvOf([[...CSV_COLUMNS], ...rows])
}

export async function verifyAudit(runtime: Runtime, actor: Actor, knownHash?: string): Promise<AuditCheck> {
  requireAccess(runtime, actor, 'admin')
  return checkAuditChain(runtime.store, knownHash)
}
