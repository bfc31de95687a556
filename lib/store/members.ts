import { eq } from 'drizzle-orm'
import type { Store } from '.'
import { members } from './schema/team'

export type MemberRow = typeof members.$inferSelect

const ACCESS = 'access'

/** Removed members too. */
export async function findMember(store: Store, email: string): Promise<MemberRow | undefined> {
  return (await store.db.select().from(members).where(eq(members.email, email)))[0]
}

export function selectMembers(store: Store): Promise<MemberRow[]> {
  return store.db.select().from(members).orderBy(members.email)
}

/** Changes to members and tokens take turns, so that no sign-in or new token can slip past a removal. */
export function changingTeam<Result>(store: Store, work: () => Promise<Result>): Promise<Result> {
  return store.exclusively('team', work)
}

export async function saveMember(store: Store, row: MemberRow): Promise<void> {
  await store.db.insert(members).values(row).onConflictDoUpdate({ target: members.email, set: row })
  await announceAccessChange(store, row.email)
}

export function announceAccessChange(store: Store, email: string): Promise<void> {
  return store.publish(ACCESS, email)
}

/** Hears of changes on any replica, and whenever some may have been missed. Returns the way to stop. */
export function onAccessChange(store: Store, email: string, hear: () => void): () => void {
  return store.subscribe(ACCESS, (changed = email) => changed === email && hear())
}
