import { handover } from '@/lib/settings/handover'
import type { Runtime } from './types'

export type { Runtime }

/** The runtime of this process, once it has started. */
export function getRuntime(): Promise<Runtime> {
  return handover().runtime
}
