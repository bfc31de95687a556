import { signInLink } from '@/lib/auth/sign-in-link'
import { requireLocalServer } from '../client/connection'

/** Needs the server's data folder, not a token: a token must not be a way to become someone else. */
export function link(): void {
  const { linkSecret, publicUrl, url } = requireLocalServer(process.env)
  process.stdout.write(`${signInLink(linkSecret, publicUrl ?? url)}\n`)
}
