import type { Actor } from '@/lib/common/actor'
import type { Runtime } from '@/lib/runtime'
import { allowsOneClick } from './one-click'
import { sameSecret } from './secrets'
import { readSession, type Session } from './session'

/** Whoever holds the server's own secrets: its terminal, its data folder or its admin token. */
export const OWNER: Actor = { email: 'admin@localhost', role: 'admin' }
export const DEMO_ADMIN: Actor = { email: 'admin@example.com', role: 'admin' }

/** Who sent a request, by its bearer token or else its cookie. A wrong token never falls back on the cookie. */
export async function authenticate(runtime: Runtime, headers: Headers): Promise<Actor | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1]
  if (token) return actorOfToken(runtime, token)
  const session = await readSession(runtime.settings, headers)
  return session && actorOfSession(runtime, session)
}

function actorOfToken({ settings }: Runtime, token: string): Actor | undefined {
  const isOwners = [settings.adminToken, settings.localToken].some((known) => known && sameSecret(token, known))
  return isOwners ? OWNER : undefined
}

function actorOfSession({ settings }: Runtime, { provider }: Session): Actor | undefined {
  if (provider === 'link') return OWNER
  // A cookie from the demo is worthless once the same data is served to other machines.
  return provider === 'demo' && allowsOneClick(settings) ? DEMO_ADMIN : undefined
}
