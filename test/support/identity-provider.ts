import { generateKeyPairSync } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import Provider from 'oidc-provider'
import { serveOnLoopback } from './loopback'

const CLOUD_SCOPE = 'https://www.googleapis.com/auth/cloud-platform'

const CLIENT = { client_id: 'plumbline', client_secret: 'the-secret-of-the-oidc-client' }
const HOUR = 3600

// The library's own pages load a font from the internet.
const LOGIN_PAGE = `<!doctype html><title>Provider</title><form method="post">
  <label>Account <input name="email"></label><button>Continue</button><button name="cancel" value="yes">Cancel</button></form>`

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>

/** A real OpenID Connect server. Any address is an account; one that starts with `unverified` is just that. */
export async function startIdentityProvider() {
  const server = await serveOnLoopback((request, response) => {
    if (request.url?.startsWith('/interaction/')) void interact(request, response)
    else void provider.callback()(request, response)
  })
  const provider = new Provider(server.url, {
    clients: [
      {
        ...CLIENT,
        // Only a native client's loopback address may have any port.
        application_type: 'native',
        redirect_uris: ['http://127.0.0.1/api/auth/callback/oidc'],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    scopes: ['openid', 'offline_access', CLOUD_SCOPE],
    claims: { email: ['email', 'email_verified'] },
    findAccount: (_context: unknown, email: string) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: !email.startsWith('unverified') }),
    }),
    // Like Google, which goes by `access_type=offline` and not by a scope.
    extraParams: ['access_type'],
    issueRefreshToken: () => true,
    expiresWithSession: () => false,
    features: { devInteractions: { enabled: false } },
    renderError: (context: { body: unknown }, error: unknown) => void (context.body = error),
    cookies: { keys: ['a key for tests'] },
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    ttl: Object.fromEntries(
      ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'RefreshToken', 'Session'].map((name) => [name, HOUR]),
    ),
  })

  function grantTo(accountId: string, scope: string): Promise<string> {
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id })
    grant.addOIDCScope(scope)
    return grant.save()
  }

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE)
    const form = new URLSearchParams(await text(request))
    if (form.has('cancel')) return provider.interactionFinished(request, response, { error: 'access_denied' })
    const accountId = form.get('email')!
    const { params } = await provider.interactionDetails(request, response)
    const consent = { grantId: await grantTo(accountId, params.scope) }
    return provider.interactionFinished(request, response, { login: { accountId }, consent })
  }

  return {
    ...server,
    /** The console's settings for it. */
    env: {
      PLUMBLINE_OIDC_ISSUER: server.url,
      PLUMBLINE_OIDC_CLIENT_ID: CLIENT.client_id,
      PLUMBLINE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    /** What a sign-in with access to the cloud would have given. */
    async grant(accountId: string): Promise<{ refresh_token: string; scope: string }> {
      const scope = `openid email ${CLOUD_SCOPE}`
      const client = await provider.Client.find(CLIENT.client_id)
      const token = new provider.RefreshToken({ accountId, client, scope, grantId: await grantTo(accountId, scope) })
      return { refresh_token: await token.save(), scope }
    },
    revoke: async (refreshToken: string) => (await provider.RefreshToken.find(refreshToken)).destroy(),
    ownerOf: async (accessToken: string): Promise<string | undefined> =>
      (await provider.AccessToken.find(accessToken))?.accountId,
  }
}
