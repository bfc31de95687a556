import { eq } from 'drizzle-orm'
import type { Webhook } from '@/lib/common/governance'
import type { Connection } from './connection'
import { webhooks } from './schema/governance'

export type WebhookRow = typeof webhooks.$inferSelect

export function selectWebhooks(store: Connection): Promise<WebhookRow[]> {
  return store.db.select().from(webhooks).orderBy(webhooks.createdAt, webhooks.id)
}

export async function findWebhook(store: Connection, id: string): Promise<WebhookRow | undefined> {
  const [row] = await store.db.select().from(webhooks).where(eq(webhooks.id, id))
  return row
}

export async function insertWebhook(store: Connection, row: typeof webhooks.$inferInsert): Promise<void> {
  await store.db.insert(webhooks).values(row)
}

export async function deleteWebhookRow(store: Connection, id: string): Promise<WebhookRow | undefined> {
  const [row] = await store.db.delete(webhooks).where(eq(webhooks.id, id)).returning()
  return row
}

export async function noteAttempt(store: Connection, id: string, lastAttempt: Webhook['lastAttempt']): Promise<void> {
  await store.db.update(webhooks).set({ lastAttempt }).where(eq(webhooks.id, id))
}
