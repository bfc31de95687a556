import type { Metadata } from 'next'
import { redirect } from 'next/navigation'
import type { ReactNode } from 'react'
import { FormField } from '@/components/ui/form-field'
import { Input } from '@/components/ui/input'
import { Logo } from '@/components/ui/logo'
import { Notice } from '@/components/ui/notice'
import { Card } from '@/components/ui/panel'
import { allowsOneClick } from '@/lib/auth/one-click'
import { isValidSignInKey, LINK_MINUTES, linkSecretOf } from '@/lib/auth/sign-in-link'
import { localPath } from '@/lib/common/request-path'
import { getRuntime } from '@/lib/runtime'
import { param, type SearchParams } from '../_lib/search-params'
import { currentActor } from '../_lib/session'
import { signInAction } from './actions'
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
  const wasRefused = !validKey && Boolean(key ?? param(params, 'error'))

  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-5 px-4 pb-24">
      <Logo />
      <Card className="p-6">
        <form action={signInAction} className="flex flex-col gap-4">
          <h1 className="text-lg font-semibold tracking-tight">Sign in</h1>
          {wasRefused && (
            <Notice tone="danger" title="That link doesn't work">
              It is incomplete, older than {LINK_MINUTES} minutes, or from another console.
            </Notice>
          )}
          <input type="hidden" name="next" value={next} />
          {validKey ? <WithLink signInKey={validKey} /> : allowsOneClick(settings) ? <WithOneClick /> : <AskForLink />}
        </form>
      </Card>
      <p className="text-xs text-muted">Preview every change to Google Cloud before it happens.</p>
    </main>
  )
}

function WithOneClick(): ReactNode {
  return (
    <>
      <p className="text-muted">
        This console runs on its own emulator of Google Cloud, with a demo fleet. Nothing that you do here is real, so
        you need no account.
      </p>
      <SubmitButton autoFocus>Sign in to the demo</SubmitButton>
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
