import 'server-only'
import NextAuth, { type NextAuthConfig } from 'next-auth'
import Credentials from 'next-auth/providers/credentials'
import { DEMO_ADMIN, OWNER } from '@/lib/auth/authenticate'
import { allowsOneClick } from '@/lib/auth/one-click'
import { SESSION_SECONDS, sessionCookie } from '@/lib/auth/session'
import { isValidSignInKey, linkSecretOf } from '@/lib/auth/sign-in-link'
import { getRuntime, type Runtime } from '@/lib/runtime'

function configOf({ settings, log }: Runtime): NextAuthConfig {
  const { name, secret, secure } = sessionCookie(settings)
  return {
    secret,
    // `serve` has checked the host, and set the forwarding headers itself.
    trustHost: true,
    useSecureCookies: secure,
    cookies: { sessionToken: { name } },
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    providers: [
      Credentials({ id: 'demo', authorize: () => (allowsOneClick(settings) ? { email: DEMO_ADMIN.email } : null) }),
      Credentials({
        id: 'link',
        credentials: { key: {} },
        authorize: ({ key }) => (isValidSignInKey(linkSecretOf(settings), String(key)) ? { email: OWNER.email } : null),
      }),
    ],
    callbacks: { jwt: ({ token, account }) => (account ? { ...token, provider: account.provider } : token) },
    events: {
      signIn: ({ user, account }) => log.info({ actor: user.email, provider: account?.provider }, 'Signed in'),
    },
    logger: {
      error: (error) => log.warn({ err: error }, 'A sign-in failed'),
      warn: (code) => log.warn({ code }, 'next-auth gave a warning'),
    },
  }
}

/** Writes the session cookie. `lib/auth` reads it, for pages and the API alike. */
export const { signIn, signOut } = NextAuth(async () => configOf(await getRuntime()))
