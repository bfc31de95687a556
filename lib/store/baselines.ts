import { eq, inArray, sql } from 'drizzle-orm'
import type { Store } from '.'
import { inBatches } from './batches'
import { baselines } from './schema/inventory'

export type Baseline = typeof baselines.$inferSelect

/** By the resource's id. */
export async function baselinesOf(store: Store, project: string): Promise<Map<string, Baseline>> {
  const rows = await store.db.select().from(baselines).where(eq(baselines.project, project))
  return new Map(rows.map((row) => [row.id, row]))
}

/** Writes what differs between the baselines as they were read and as they are to be. */
export async function updateBaselines(
  store: Store,
  before: ReadonlyMap<string, Baseline>,
  after: ReadonlyMap<string, Baseline>,
): Promise<void> {
  const gone = [...before.keys()].filter((id) => !after.has(id))
  await inBatches(gone, (ids) => store.db.delete(baselines).where(inArray(baselines.id, ids)))
  const set = {
    wanted: sql`excluded.wanted`,
    whole: sql`excluded.whole`,
    appliedAt: sql`excluded.applied_at`,
    unsettled: sql`excluded.unsettled`,
  }
  await inBatches(
    [...after.values()].filter((row) => row !== before.get(row.id)),
    (rows) => store.db.insert(baselines).values(rows).onConflictDoUpdate({ target: baselines.id, set }),
  )
}
