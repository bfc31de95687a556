import type { Logger } from '@/lib/common/log'
import type { Store } from '@/lib/store'
import { prunePlans } from '@/lib/store/plans'

const UPKEEP_MS = 10 * 60_000

/** Prunes old previews from time to time. Returns the way to stop. */
export function startUpkeep(store: Store, log: Logger): () => void {
  const upkeep = async (): Promise<void> => {
    const pruned = await prunePlans(store)
    if (pruned > 0) log.info({ pruned }, 'Pruned old previews')
    if (store.shared) return
    // PGlite has no background processes to do these.
    await store.query('vacuum analyze')
    await store.query('checkpoint')
  }
  const timer = setInterval(() => {
    upkeep().catch((err: unknown) => log.warn({ err }, 'The upkeep of the database failed'))
  }, UPKEEP_MS)
  return () => clearInterval(timer)
}
