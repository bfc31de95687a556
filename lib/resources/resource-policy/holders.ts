import { AppError, isAppError } from '@/lib/common/errors'
import type { compute_v1 } from '@/lib/common/google'
import { addTo } from '@/lib/common/group-by'
import { listed } from '@/lib/common/words'
import type { Aggregate } from '../compute/listing'
import { listDisks, listVms } from '../compute/lists'
import type { Cloud } from '../model/cloud'
import type { Lookup } from '../model/field'
import { isRegion, isZone, lastSegment, regionOf, relativeLink, segmentAfter, type Ref } from '../model/ref'
import { HOLDER_NOUNS, type HolderType } from './types'

export interface HolderAddress {
  /** Only when the text names one. */
  project?: string
  type: HolderType
  location: string
  name: string
}

/** A disk or VM, which is where Google records an attachment. */
export interface Holder extends HolderAddress {
  /** As in `attachments`. */
  path: string
  /** The ids of its policies. */
  policies: string[]
  disk?: compute_v1.Schema$Disk
  vm?: compute_v1.Schema$Instance
}

/** All disks or all VMs of a project. */
export interface Holders {
  byPath: Map<string, Holder>
  /** The sorted paths of those that use each policy, by its id. */
  byPolicy: Map<string, string[]>
  /** Why those of this region are not all here, if they aren't. */
  gapIn(region: string | undefined): AppError | undefined
}

const HOLDER = /^(?:projects\/([^/]+)\/)?(zones|regions)\/([^/]+)\/(disks|instances)\/([a-z][-a-z0-9]{0,62})$/

export function parseHolder(text: string): HolderAddress | undefined {
  const [, project, scope, location = '', type, name] = HOLDER.exec(relativeLink(text)) ?? []
  const isPlaced = scope === 'zones' ? isZone(location) : isRegion(location) && type === 'disks'
  return name && isPlaced ? { project, type: type as HolderType, location, name } : undefined
}

/** A link as `attachments` spells it. That of another project keeps its project. */
export function holderPath(link: string, project: string): string {
  const id = relativeLink(link)
  return id.startsWith(`projects/${project}/`) ? id.slice(`projects/${project}/`.length) : id
}

type Listed = Aggregate<compute_v1.Schema$Disk | compute_v1.Schema$Instance>

function indexed(project: string, type: HolderType, { items, unreachable }: Listed): Holders {
  const holders = items.map(({ item, location }): Holder => {
    const name = item.name ?? ''
    const path = `${isZone(location) ? 'zones' : 'regions'}/${location}/${type}/${name}`
    // Rebuilt, because a link may name the project by its number.
    const policies = (item.resourcePolicies ?? []).map(
      (link) => `projects/${project}/regions/${regionOf(location)}/resourcePolicies/${lastSegment(link)}`,
    )
    return { type, location, name, path, policies, [type === 'disks' ? 'disk' : 'vm']: item }
  })
  const byPolicy = new Map<string, string[]>()
  for (const { path, policies } of holders.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    for (const id of policies) addTo(byPolicy, id, path)
  }
  const gapIn = (region: string | undefined): AppError | undefined => {
    const silent = unreachable.filter((location) => regionOf(location) === region)
    if (silent.length === 0) return undefined
    return new AppError(
      'google_error',
      `Google didn't list the ${HOLDER_NOUNS[type]}s of ${listed(silent)}, so what the policies of ${region} are attached to is unknown. Try again shortly.`,
    )
  }
  return { byPath: new Map(holders.map((holder) => [holder.path, holder])), byPolicy, gapIn }
}

async function readHolders(cloud: Cloud, project: string, type: HolderType): Promise<Holders> {
  try {
    return indexed(project, type, await (type === 'disks' ? listDisks : listVms)(cloud, project))
  } catch (error) {
    // Someone who may not list VMs can still change a schedule's times.
    if (!isAppError(error) || error.code !== 'google_error') throw error
    return { byPath: new Map(), byPolicy: new Map(), gapIn: () => error }
  }
}

const readings = new WeakMap<Cloud, Map<string, Promise<Holders>>>()

/** Read and indexed once for each view of the cloud. Ask `gapIn` before taking anything as absent. */
export function holdersOf(cloud: Cloud, project: string, type: HolderType): Promise<Holders> {
  const known = readings.get(cloud) ?? new Map<string, Promise<Holders>>()
  const reading = known.get(`${project} ${type}`) ?? readHolders(cloud, project, type)
  readings.set(cloud, known.set(`${project} ${type}`, reading))
  return reading
}

/** Throws Google's error unless all those of the policy's region are known. */
export async function allHolders(cloud: Cloud, { project, location }: Ref, type: HolderType): Promise<Holders> {
  const holders = await holdersOf(cloud, project, type)
  const gap = holders.gapIn(location)
  if (gap) throw gap
  return holders
}

export const suggestHolders: Lookup = async (cloud, { project, location }) => {
  const lists = await Promise.all([holdersOf(cloud, project, 'disks'), holdersOf(cloud, project, 'instances')])
  return lists
    .flatMap(({ byPath }) => [...byPath.values()])
    .filter((holder) => !location || regionOf(holder.location) === location)
    .map(({ path, name, location: place, policies }) => {
      const used = policies.flatMap((id) => segmentAfter(id, 'resourcePolicies') ?? [])
      return { value: path, label: name, hint: used.length > 0 ? `${place}, has ${listed(used, 'and', 2)}` : place }
    })
}
