import type { KindComponents } from './extension'
import { nodeGroupComponents } from './node-group'

/** By the kind's name. A kind needs no entry. */
export const KIND_COMPONENTS: Partial<Record<string, KindComponents>> = {
  NodeGroup: nodeGroupComponents,
}
