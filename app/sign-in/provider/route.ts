import { redirect } from 'next/navigation'
import type { NextRequest } from 'next/server'
import { localPath } from '@/lib/common/request-path'
import { routes } from '@/lib/common/routes'
import { getRuntime } from '@/lib/runtime'
import { signIn } from '../../_lib/next-auth'

/** Sends people to the provider. It is a link, because the pages' forms may lead to no other site. */
export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const next = localPath(nextUrl.searchParams.get('next'))
  if (!(await getRuntime()).settings.team.oidc) redirect(routes.signIn({ next }))
  const url: unknown = await signIn('oidc', { redirect: false, redirectTo: next }).catch(() => undefined)
  redirect(typeof url === 'string' ? url : routes.signIn({ next, error: 'provider' }))
}
