import { desc } from 'drizzle-orm'
import type { Rulebook } from '@/lib/common/governance'
import type { Connection } from './connection'
import { rulebooks } from './schema/governance'

export async function loadRulebook(store: Connection): Promise<Rulebook> {
  const [latest] = await store.db.select().from(rulebooks).orderBy(desc(rulebooks.position)).limit(1)
  return latest?.rulebook ?? { rules: [], freezes: [] }
}

export async function saveRulebook(store: Connection, rulebook: Rulebook): Promise<void> {
  await store.db.insert(rulebooks).values({ rulebook })
}
