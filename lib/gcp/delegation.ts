import { auth, iamcredentials } from 'googleapis/build/src/apis/iamcredentials/index.js'
import { messageOf } from '@/lib/common/errors'
import type { OidcClient } from '@/lib/settings/types'
import { CLOUD_SCOPE, type AuthClient, type Credentials } from './credentials'
import { credentialsError, GoogleError, isPassing } from './errors'

const TIMEOUT_MS = 30_000

/** Calls for a project that has a service account go out as that account; all others as the server itself. */
export function impersonating(
  server: Credentials,
  accounts: ReadonlyMap<string, string>,
  endpoint?: string,
): Credentials {
  const clients = new Map<string, AuthClient>()
  return async (caller) => {
    const { project } = caller
    const account = project && (accounts.get(project) ?? accounts.get('*'))?.replaceAll('{project}', project)
    if (!account) return server(caller)
    const client = clients.get(account) ?? clientOf(account, () => server({}), endpoint)
    clients.set(account, client)
    return client
  }
}

function clientOf(account: string, source: () => Promise<AuthClient>, endpoint?: string): AuthClient {
  type Token = { access_token: string; expiry_date: number }
  const mint = async (): Promise<Token> => {
    const api = iamcredentials({
      version: 'v1',
      auth: (await source()) as never,
      rootUrl: endpoint,
      timeout: TIMEOUT_MS,
    })
    const request = { name: `projects/-/serviceAccounts/${account}`, requestBody: { scope: [CLOUD_SCOPE] } }
    const { data } = await api.projects.serviceAccounts.generateAccessToken(request).catch((error: unknown) => {
      if (isPassing(credentialsError(error))) throw error
      throw new GoogleError({
        failure: 'credentials',
        words: `Plumbline could not act as ${account}: ${messageOf(error)}`,
        advice:
          "Turn on iamcredentials.googleapis.com, and give the server's own account roles/iam.serviceAccountTokenCreator on that one.",
      })
    })
    return { access_token: data.accessToken ?? '', expiry_date: Date.parse(data.expireTime ?? '') }
  }
  const client = new auth.OAuth2()
  // Calls that need a token at the same moment share one request for it.
  let minting: Promise<Token> | undefined
  client.refreshHandler = () => (minting ??= mint().finally(() => (minting = undefined)))
  return client
}

/** A person's own credentials. The library gets access tokens with their refresh token, as it needs them. */
export async function personalClient(
  { issuer, clientId, clientSecret }: OidcClient,
  refreshToken: string,
): Promise<AuthClient> {
  const { data } = await new auth.OAuth2().transporter.request<{ token_endpoint: string }>({
    url: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
    timeout: TIMEOUT_MS,
  })
  const client = new auth.OAuth2({ clientId, clientSecret, endpoints: { oauth2TokenUrl: data.token_endpoint } })
  client.setCredentials({ refresh_token: refreshToken })
  return client
}
