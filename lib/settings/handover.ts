import type { Runtime } from '@/lib/runtime/types'
import type { Settings } from './types'

interface Handover {
  /** Set by `serve` before it loads Next. */
  settings?: Settings
  /** Set from inside Next, which alone has the runtime's code. */
  runtime?: Promise<Runtime>
}

/** What `serve` and each of Next's bundles share. They have their own copies of every module, so it is a global. */
export function handover(): Handover {
  const shared = globalThis as { plumbline?: Handover }
  return (shared.plumbline ??= {})
}
