import { redirect } from 'next/navigation'
import type { NextRequest } from 'next/server'
import { handlers } from '@/app/_lib/next-auth'
import { clientAddress } from '@/lib/auth/throttle'
import { routes } from '@/lib/common/routes'
import { getRuntime } from '@/lib/runtime'

/** Where the provider sends people back to. It is the only one of next-auth's endpoints that is served. */
export async function GET({ headers, nextUrl }: NextRequest): Promise<Response> {
  const { settings, throttle } = await getRuntime()
  if (!settings.team.oidc) redirect(routes.signIn())
  if (throttle.blocks(clientAddress(headers), nextUrl.search)) redirect(routes.signIn({ error: 'too-many' }))
  // Next's own URL names localhost, and the provider insists on the address that the sign-in began with.
  const origin = `${headers.get('x-forwarded-proto')}://${headers.get('x-forwarded-host')}`
  const answer = await handlers.GET(new Request(origin + nextUrl.pathname + nextUrl.search, { headers }) as NextRequest)
  if (answer.headers.get('location')?.includes('error=Configuration'))
    throttle.noteWrong(clientAddress(headers), nextUrl.search)
  return answer
}
