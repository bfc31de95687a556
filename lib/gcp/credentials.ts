import { auth } from 'googleapis/build/src/apis/osconfig/index.js'

export const CLOUD_SCOPE = 'https://www.googleapis.com/auth/cloud-platform'

export type AuthClient = Awaited<ReturnType<InstanceType<typeof auth.GoogleAuth>['getClient']>>

/** On whose behalf, and where, a call is made. */
export interface Caller {
  project?: string
  /** Unset for the server's own work. */
  person?: string
}

/** Chooses the credentials of one call. */
export type Credentials = (caller: Caller) => Promise<AuthClient>

export function fixedToken(accessToken: string): Credentials {
  const client = new auth.OAuth2()
  client.setCredentials({ access_token: accessToken })
  return () => Promise.resolve(client)
}

/** A search that fails is made again on the next call, so signing in needs no restart. */
export function applicationDefault(): Credentials {
  let found: Promise<AuthClient> | undefined
  return () => {
    found ??= new auth.GoogleAuth({ scopes: CLOUD_SCOPE }).getClient().catch((error: unknown) => {
      found = undefined
      throw error
    })
    return found
  }
}

/** Makes the next call fetch a new token, where the client can. */
export function discardToken(client: AuthClient): void {
  if (client.credentials.expiry_date) client.credentials.expiry_date = 1
}
