import type { JsonObject } from '@/lib/common/json'
import { numberAt, textsAt } from '@/lib/common/paths'
import { counted } from '@/lib/common/words'
import { startingSize, upgradeSettingsOf } from './spec'
import { ROLLOUT, strategyOf } from './upgrade-fields'

/** Google gives a regional cluster three zones unless they are named. */
const DEFAULT_ZONE_COUNT = 3

/** The nodes of a pool with this spec. `clusterZones` count when it names none of its own. */
export function nodesIn(spec: JsonObject, clusterZones: readonly string[] = []): number {
  return (startingSize(spec) ?? 0) * (textsAt(spec, 'locations').length || clusterZones.length || DEFAULT_ZONE_COUNT)
}

export function paceOf(spec: JsonObject, nodes: number): string {
  if (strategyOf(spec) === 'BLUE_GREEN') {
    const batch =
      numberAt(spec, `${ROLLOUT}.batchNodeCount`) ??
      Math.ceil(nodes * (numberAt(spec, `${ROLLOUT}.batchPercentage`) ?? 1))
    return `blue-green: as many new ones first, then the old ones are drained ${batch >= nodes ? 'all at once' : `${batch} at a time`}`
  }
  const { maxSurge = 1, maxUnavailable = 0 } = upgradeSettingsOf(spec)
  const atOnce = Math.min(Number(maxSurge) + Number(maxUnavailable), nodes)
  const down = Math.min(Number(maxUnavailable), nodes)
  return `${atOnce} at a time${down > 0 ? ` (up to ${down} with no extra node in place)` : ''}`
}

/** Like "Changing the node image recreates 12 nodes, 1 at a time, now, outside the maintenance window." */
export function recreation(cause: string, spec: JsonObject, nodes: number): string {
  if (nodes === 0) return `${cause} recreates every node that the pool has by then. It has none now.`
  return `${cause} recreates ${counted(nodes, 'node')}, ${paceOf(spec, nodes)}, now, outside the maintenance window.`
}

export function removal(nodes: number, where: string): string {
  return `Removes ${counted(nodes, 'node')} ${where}. The pods on ${nodes === 1 ? 'it' : 'them'} are evicted.`
}
