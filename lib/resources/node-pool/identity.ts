import { HOUR } from '@/lib/common/time'
import { GKE_NAME } from '../gke/api'
import { makeRef, type Identity, type Ref } from '../model/ref'

export const POOL_TIMEOUT_MS = 2 * HOUR

export const identity: Identity = {
  scope: 'location',
  collection: 'nodePools',
  parent: { kind: 'Cluster', collection: 'clusters', key: 'cluster' },
  name: GKE_NAME,
}

export function poolRef({ project, location, name: parent }: Omit<Ref, 'id' | 'kind'>, name: string): Ref {
  return makeRef({ name: 'NodePool', identity }, { project, location, parent }, name)
}

/** Reads a pool's id or self link. */
export function poolRefOf(id: string): Ref | undefined {
  const [, project, location, cluster, name] =
    /^projects\/([^/]+)\/(?:locations|zones)\/([^/]+)\/clusters\/([^/]+)\/nodePools\/([^/]+)$/.exec(id) ?? []
  return project && cluster && name ? poolRef({ project, location, name: cluster }, name) : undefined
}
