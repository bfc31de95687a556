import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Gcp } from '@/lib/gcp'
import type { Cloud } from '@/lib/resources/model/cloud'
import { sharedCloudReader } from '../cloud-reader'

/** Views open at most this often, however many changes are under way. */
const SPACING_MS = 50

interface Views {
  lastOpenedAt: number
  next?: Promise<Cloud>
}

const viewsOf = new WeakMap<Gcp, Views>()

/**
 * A view of the cloud that has read nothing before this call. All who ask before it opens share it, so that
 * hundreds of changes that each need a project's disks don't each list them.
 */
export function nextView(gcp: Gcp): Promise<Cloud> {
  const views = viewsOf.get(gcp) ?? { lastOpenedAt: -Infinity }
  viewsOf.set(gcp, views)
  const waitMs = views.lastOpenedAt + SPACING_MS - performance.now()
  return (views.next ??= (waitMs > 0 ? sleep(waitMs) : nextTurn()).then(() => {
    views.lastOpenedAt = performance.now()
    views.next = undefined
    return sharedCloudReader(gcp)
  }))
}
