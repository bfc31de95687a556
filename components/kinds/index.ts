import type { KindComponents } from './extension'
import { clusterComponents } from './gke'
import { nodeGroupComponents } from './node-group'
import { patchDeploymentComponents } from './patch-deployment'
import { resourcePolicyComponents } from './resource-policy'

/** By the kind's name. A kind needs no entry. */
export const KIND_COMPONENTS: Partial<Record<string, KindComponents>> = {
  NodeGroup: nodeGroupComponents,
  ResourcePolicy: resourcePolicyComponents,
  PatchDeployment: patchDeploymentComponents,
  Cluster: clusterComponents,
}
