import type { Json, JsonObject } from '@/lib/common/json'
import { objectsAt, textAt, valueAt, without, withValue } from '@/lib/common/paths'
import * as cluster from '@/lib/resources/cluster/paths'
import { regionOf, type Place, type Ref } from '@/lib/resources/model/ref'
import { POD_BLOCK, POD_RANGE } from '@/lib/resources/node-pool/spec'
import { portableSpec } from './manifests'

/** What only one resource can have: ranges of addresses, and disks or VMs. */
const UNSHARED = [
  'attachments',
  ...[cluster.POD_BLOCK, cluster.POD_RANGE, cluster.SERVICE_BLOCK, cluster.SERVICE_RANGE, cluster.CONTROL_PLANE_RANGE],
  ...[`${cluster.IP_ENDPOINTS}.privateEndpointSubnetwork`, cluster.ADDITIVE_DOMAIN, `${cluster.DNS}.clusterDnsDomain`],
  ...[cluster.ADDED_POD_RANGES, cluster.ADDED_SUBNETWORKS, 'tpuConfig.ipv4CidrBlock'],
  ...[POD_BLOCK, POD_RANGE, 'networkConfig.createPodRange', 'networkConfig.subnetwork'],
]
const OF_THE_LOCATION = ['locations', 'autoscaling.autoprovisioningLocations']
const OF_THE_REGION = ['subnetwork', 'snapshotSchedulePolicy.snapshotProperties.storageLocations']
const OF_THE_PROJECT = ['network', 'subnetwork', 'instanceFilter.instances']

export interface Copy {
  spec: JsonObject
  /** The paths of the settings that can't be the same at the new place. */
  leftOut: string[]
}

/** The spec of a copy of a resource at another place, or beside it. */
export function copyAt(ref: Ref, liveSpec: JsonObject, place: Place): Copy {
  const isMoved = place.location !== ref.location || place.parent !== ref.parent
  const paths = new Set([
    ...UNSHARED,
    ...(isMoved ? OF_THE_LOCATION : []),
    ...(regionOf(place.location ?? '') !== regionOf(ref.location ?? '') ? OF_THE_REGION : []),
    ...(place.project !== ref.project ? OF_THE_PROJECT : []),
  ])
  const isSet = (value: Json | undefined): boolean =>
    value !== undefined && !(Array.isArray(value) && value.length === 0)
  let spec = portableSpec(ref, liveSpec)
  const leftOut = [...paths].filter((path) => isSet(valueAt(spec, path)))
  // What a cluster's pools lose is named once, and not for each pool.
  for (const path of paths) {
    if (objectsAt(spec, 'nodePools').some((pool) => isSet(valueAt(pool, path)))) leftOut.push(`nodePools.${path}`)
  }
  spec = without(spec, ...paths)
  if (spec.nodePools) spec.nodePools = objectsAt(spec, 'nodePools').map((pool) => without(pool, ...paths))
  if (textAt(spec, cluster.WORKLOAD_POOL)) spec = withValue(spec, cluster.WORKLOAD_POOL, `${place.project}.svc.id.goog`)
  return { spec, leftOut }
}
