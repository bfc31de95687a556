import { z } from 'zod'
import { canonicalEmail } from '@/lib/common/email'
import { isLoopback } from './loopback'
import type { TeamSettings } from './types'
import { list, PROJECT } from './variables'

export const GOOGLE_ISSUER = 'https://accounts.google.com'

function isIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false
  const { protocol, hostname, search } = new URL(text)
  return !search && (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname)))
}

function isImpersonation([project = '', account = '', ...rest]: string[]): boolean {
  const isAccount = /^[-a-z\d]+@[-a-z\d.]+\.gserviceaccount\.com$/.test(account.replaceAll('{project}', 'project'))
  return (project === '*' || PROJECT.test(project)) && isAccount && rest.length === 0
}

const shape = z
  .object({
    PLUMBLINE_OIDC_ISSUER: z.string().refine(isIssuer, "must be the provider's https URL, like https://id.example.com"),
    PLUMBLINE_OIDC_CLIENT_ID: z.string(),
    PLUMBLINE_OIDC_CLIENT_SECRET: z.string(),
    PLUMBLINE_FIRST_ADMIN: z.string().refine(canonicalEmail, 'must be one email address'),
    PLUMBLINE_ALLOWED_DOMAINS: list.refine(
      (domains) => domains.every((domain) => canonicalEmail(`someone@${domain}`)),
      'must be domains with commas between, like example.com,example.org',
    ),
    PLUMBLINE_DOMAIN_ROLE: z.enum(['viewer', 'operator', 'approver'], 'must be viewer, operator or approver'),
    PLUMBLINE_CREDENTIALS: z.enum(['server', 'person'], 'must be server or person'),
    PLUMBLINE_IMPERSONATE: list
      .transform((entries) => entries.map((entry) => entry.split('=')))
      .refine(
        (pairs) => pairs.every(isImpersonation) && new Set(pairs.map(([project]) => project)).size === pairs.length,
        'must be one PROJECT=ACCOUNT for each project, with commas between, like acme-prod=plumbline@acme-prod.iam.gserviceaccount.com',
      ),
  })
  .partial()

type TeamVariables = z.output<typeof shape>

/** A setting that could have no effect is refused, because someone is relying on it. */
export const teamVariables = shape.superRefine((given, context) => {
  const needsClient = (
    [
      'PLUMBLINE_OIDC_ISSUER',
      'PLUMBLINE_OIDC_CLIENT_ID',
      'PLUMBLINE_OIDC_CLIENT_SECRET',
      'PLUMBLINE_ALLOWED_DOMAINS',
    ] as const
  ).find((name) => given[name])
  const reason = needsClient ?? (given.PLUMBLINE_CREDENTIALS === 'person' && 'PLUMBLINE_CREDENTIALS=person')
  for (const name of ['PLUMBLINE_OIDC_CLIENT_ID', 'PLUMBLINE_OIDC_CLIENT_SECRET'] as const) {
    if (reason && !given[name])
      context.addIssue({ code: 'custom', path: [name], message: `must be set too: ${reason} needs it` })
  }
})

export function teamSettings(given: TeamVariables): TeamSettings {
  const { PLUMBLINE_OIDC_CLIENT_ID: clientId, PLUMBLINE_OIDC_CLIENT_SECRET: clientSecret } = given
  return {
    oidc:
      clientId && clientSecret
        ? { issuer: given.PLUMBLINE_OIDC_ISSUER ?? GOOGLE_ISSUER, clientId, clientSecret }
        : undefined,
    firstAdmin: canonicalEmail(given.PLUMBLINE_FIRST_ADMIN),
    allowedDomains: given.PLUMBLINE_ALLOWED_DOMAINS?.map((domain) => domain.toLowerCase()) ?? [],
    domainRole: given.PLUMBLINE_DOMAIN_ROLE ?? 'viewer',
    credentials: given.PLUMBLINE_CREDENTIALS ?? 'server',
    impersonate: new Map(given.PLUMBLINE_IMPERSONATE as [string, string][] | undefined),
  }
}
