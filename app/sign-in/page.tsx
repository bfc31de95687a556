import type { Metadata } from 'next'
import { redirect } from 'next/navigation'
import type { ReactNode } from 'react'
import { ButtonAnchor } from '@/components/ui/button'
import { FormField } from '@/components/ui/form-field'
import { Input } from '@/components/ui/input'
import { Logo } from '@/components/ui/logo'
import { Card } from '@/components/ui/panel'
import { allowsOneClick } from '@/lib/auth/one-click'
import { isValidSignInKey, linkSecretOf } from '@/lib/auth/sign-in-link'
import { ROLES } from '@/lib/common/actor'
import { localPath } from '@/lib/common/request-path'
import { withQuery } from '@/lib/common/routes'
import { getRuntime } from '@/lib/runtime'
import type { Settings } from '@/lib/settings'
import { GOOGLE_ISSUER } from '@/lib/settings/team'
import { param, type SearchParams } from '../_lib/search-params'
import { currentActor } from '../_lib/session'
import { signInAction } from './actions'
import { RefusalNotice } from './refusal-notice'
import { SubmitButton } from './submit-button'

export const metadata: Metadata = { title: 'Sign in' }

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const params = await searchParams
  const next = localPath(param(params, 'next'))
  if (await currentActor()) redirect(next)
  const { settings } = await getRuntime()
  const key = param(params, 'key')
  const validKey = key && isValidSignInKey(linkSecretOf(settings), key) ? key : undefined
  const refusal = key && !validKey ? 'bad-link' : param(params, 'error')

  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-5 px-4 pb-24">
      <Logo />
      <Card className="p-6">
        <form action={signInAction} className="flex flex-col gap-4">
          <h1 className="text-lg font-semibold tracking-tight">Sign in</h1>
          {refusal && <RefusalNotice code={refusal} />}
          <input type="hidden" name="next" value={next} />
          {validKey ? <WithLink signInKey={validKey} /> : <WaysIn settings={settings} next={next} />}
        </form>
      </Card>
      <p className="text-xs text-muted">Preview every change to Google Cloud before it happens.</p>
    </main>
  )
}

function WaysIn({ settings, next }: { settings: Settings; next: string }): ReactNode {
  const { oidc } = settings.team
  if (!oidc) return allowsOneClick(settings) ? <WithOneClick /> : <AskForLink />
  return (
    <>
      <p className="text-muted">Use the account of your organisation.</p>
      <ButtonAnchor variant="primary" href={withQuery('/sign-in/provider', { next })}>
        Sign in with {oidc.issuer.startsWith(GOOGLE_ISSUER) ? 'Google' : new URL(oidc.issuer).hostname}
      </ButtonAnchor>
    </>
  )
}

function WithOneClick(): ReactNode {
  return (
    <>
      <p className="text-muted">
        This console runs on its own emulator of Google Cloud, with a demo fleet. Nothing that you do here is real, so
        you need no account.
      </p>
      <SubmitButton name="role" value="admin" autoFocus>
        Sign in to the demo
      </SubmitButton>
      <div className="flex flex-col gap-2 border-t pt-4">
        <p className="text-xs text-muted">That makes you an admin. Or see it as others on a team would:</p>
        <div className="grid grid-cols-3 gap-2">
          {ROLES.filter((role) => role !== 'admin').map((role) => (
            <SubmitButton key={role} name="role" value={role} variant="secondary" size="sm">
              As {role}
            </SubmitButton>
          ))}
        </div>
      </div>
    </>
  )
}

function WithLink({ signInKey }: { signInKey: string }): ReactNode {
  return (
    <>
      <p className="text-muted">Your link is valid. It signs you in as this console&apos;s admin.</p>
      <input type="hidden" name="key" value={signInKey} />
      <SubmitButton autoFocus>Sign in</SubmitButton>
    </>
  )
}

function AskForLink(): ReactNode {
  return (
    <>
      <p className="text-muted">
        Open the link that the server printed when it started, or paste it here. For a new one, run{' '}
        <code className="whitespace-nowrap text-ink">plumbline link</code> on the server.
      </p>
      <FormField label="Sign-in link">
        <Input name="key" type="password" required autoFocus autoComplete="off" />
      </FormField>
      <SubmitButton>Sign in</SubmitButton>
    </>
  )
}
