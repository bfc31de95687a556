import type { Logger } from '@/lib/common/log'
import type { Connection } from './connection'
import { prunePlans } from './plans'

const FIRST_AFTER_MS = 60_000
const THEN_EVERY_MS = 10 * 60_000

export async function tidyUp(store: Connection, log: Logger): Promise<void> {
  const pruned = await prunePlans(store)
  if (pruned > 0) log.info({ pruned }, 'Pruned old previews')
  if (store.shared) return
  // PGlite has no background processes to do these.
  await store.query('vacuum analyze')
  await store.query('checkpoint')
}

/** Returns the way to stop. */
export function startUpkeep(store: Connection, log: Logger): () => void {
  const tick = (): void => {
    timer = setTimeout(tick, THEN_EVERY_MS)
    tidyUp(store, log).catch((err: unknown) => log.warn({ err }, 'The upkeep of the database failed'))
  }
  let timer = setTimeout(tick, FIRST_AFTER_MS)
  return () => clearTimeout(timer)
}
