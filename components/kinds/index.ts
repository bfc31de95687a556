import type { KindComponents } from './extension'
import { nodeGroupComponents } from './node-group'
import { patchDeploymentComponents } from './patch-deployment'

/** By the kind's name. A kind needs no entry. */
export const KIND_COMPONENTS: Partial<Record<string, KindComponents>> = {
  NodeGroup: nodeGroupComponents,
  PatchDeployment: patchDeploymentComponents,
}
