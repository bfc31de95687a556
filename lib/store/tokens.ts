import { arrayContains, desc, eq, type SQL } from 'drizzle-orm'
import type { Store } from '.'
import { announceAccessChange } from './members'
import { tokens } from './schema/team'

export type TokenRow = typeof tokens.$inferSelect

export async function insertToken(store: Store, row: TokenRow): Promise<void> {
  await store.db.insert(tokens).values(row)
}

export async function findToken(store: Store, by: 'id' | 'hash', value: string): Promise<TokenRow | undefined> {
  return (await store.db.select().from(tokens).where(eq(tokens[by], value)))[0]
}

/** Newest first. */
export function selectTokens(store: Store, member?: string): Promise<TokenRow[]> {
  const whose = member === undefined ? undefined : eq(tokens.member, member)
  return store.db.select().from(tokens).where(whose).orderBy(desc(tokens.createdAt), tokens.id)
}

export async function noteTokenUse(store: Store, id: string, usedAt: Date): Promise<void> {
  await store.db.update(tokens).set({ usedAt }).where(eq(tokens.id, id))
}

export function deleteTokens(store: Store, by: 'id' | 'member', value: string): Promise<TokenRow[]> {
  return deleteWhere(store, eq(tokens[by], value))
}

/** Other people's tokens that this person has seen. */
export function deleteTokensIssuedBy(store: Store, email: string): Promise<TokenRow[]> {
  return deleteWhere(store, arrayContains(tokens.issuers, [email]))
}

async function deleteWhere(store: Store, condition: SQL): Promise<TokenRow[]> {
  const deleted = await store.db.delete(tokens).where(condition).returning()
  for (const member of new Set(deleted.map((token) => token.member))) await announceAccessChange(store, member)
  return deleted
}
