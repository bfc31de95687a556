import type { Settings } from '@/lib/settings'
import { isLoopback } from '@/lib/settings/loopback'

/** Only where nothing real can be changed and nobody else can connect, and not beside real accounts. */
export function allowsOneClick({ target, host, publicUrl, team }: Settings): boolean {
  return target.type === 'emulator' && target.builtIn && isLoopback(host) && !publicUrl && !team.oidc
}
