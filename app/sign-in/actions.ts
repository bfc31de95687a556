'use server'

import { AuthError } from 'next-auth'
import { redirect } from 'next/navigation'
import { localPath } from '@/lib/common/request-path'
import { routes } from '@/lib/common/routes'
import { signIn, signOut } from '../_lib/next-auth'

/** Redirects are by path: next-auth's own would name `localhost` to someone who came by `127.0.0.1`. */
export async function signInAction(form: FormData): Promise<void> {
  const next = localPath(form.get('next'))
  const key = form.get('key')
  try {
    // People paste the whole link as often as its key.
    if (typeof key === 'string') await signIn('link', { key: key.trim().replace(/^.*key=/, ''), redirect: false })
    else await signIn('demo', { redirect: false })
  } catch (error) {
    if (!(error instanceof AuthError)) throw error
    redirect(routes.signIn({ next, error: 'refused' }))
  }
  redirect(next)
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirect: false })
  redirect(routes.signIn())
}
