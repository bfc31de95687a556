import { and, eq, inArray, lt, max } from 'drizzle-orm'
import { alias } from 'drizzle-orm/pg-core'
import type { Connection } from './connection'
import { inBatches } from './batches'
import { locks } from './schema/runs'

/** Published when a run has let go of something. */
export const LOCKS_RELEASED = 'locks'

/** Puts a run in the queue of each resource, behind every run that is there already. */
export async function queueForLocks(store: Connection, runId: string, resourceIds: readonly string[]): Promise<void> {
  if (resourceIds.length === 0) return
  // Turns must become visible in their order, or a later run could see an empty queue.
  await store.exclusively('locks', async () => {
    const [latest] = await store.db.select({ turn: max(locks.turn) }).from(locks)
    const turn = (latest?.turn ?? 0) + 1
    await inBatches(resourceIds, (ids) =>
      store.db
        .insert(locks)
        .values(ids.map((resourceId) => ({ runId, resourceId, turn })))
        .onConflictDoNothing(),
    )
  })
}

/** For each resource that the run is still queuing for, the run that holds it. */
export async function lockHolders(store: Connection, runId: string): Promise<Map<string, string>> {
  const ahead = alias(locks, 'ahead')
  const rows = await store.db
    .selectDistinctOn([ahead.resourceId], { resourceId: ahead.resourceId, holder: ahead.runId })
    .from(locks)
    .innerJoin(ahead, and(eq(ahead.resourceId, locks.resourceId), lt(ahead.turn, locks.turn)))
    .where(eq(locks.runId, runId))
    .orderBy(ahead.resourceId, ahead.turn)
  return new Map(rows.map(({ resourceId, holder }) => [resourceId, holder]))
}

export async function releaseLocks(store: Connection, runId: string, which: readonly string[] | 'all'): Promise<void> {
  const ofRun = eq(locks.runId, runId)
  if (which === 'all') await store.db.delete(locks).where(ofRun)
  else await inBatches(which, (ids) => store.db.delete(locks).where(and(ofRun, inArray(locks.resourceId, ids))))
  if (which.length > 0) await store.publish(LOCKS_RELEASED, runId)
}
