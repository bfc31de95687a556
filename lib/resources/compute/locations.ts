import { isAppError } from '@/lib/common/errors'
import { google, type compute_v1 } from '@/lib/common/google'
import type { Cloud } from '../model/cloud'
import type { Lookup } from '../model/field'
import { isZone, regionOf, type Identity, type Place } from '../model/ref'

type Locations = Record<Identity['scope'], readonly string[]>

/** By Google's answer, since a plan asks for each resource that it creates. */
const locationsByAnswer = new WeakMap<object, Locations>()

function locationsIn(pages: compute_v1.Schema$ZoneList[]): Locations {
  const zones = pages
    .flatMap((page) => page.items ?? [])
    .flatMap((zone) => zone.name ?? [])
    .sort()
  const regions = [...new Set(zones.map(regionOf))]
  return { zone: zones, region: regions, location: [...regions, ...zones].sort(), project: [] }
}

/** The names of the zones that the project can use. */
export function zonesOf(cloud: Cloud, project: string): Promise<string[]> {
  return locationsOf(cloud, project, 'zone')
}

/** The place's zone, or the zones of its region. */
export async function zonesAt(cloud: Cloud, { project, location = '' }: Place): Promise<string[]> {
  return isZone(location) ? [location] : (await zonesOf(cloud, project)).filter((zone) => regionOf(zone) === location)
}

/** The locations in which a kind of this scope can be. */
export async function locationsOf(cloud: Cloud, project: string, scope: Identity['scope']): Promise<string[]> {
  const pages = await cloud.catalog(google.compute.zones.list({ project }))
  const locations = locationsByAnswer.get(pages) ?? locationsIn(pages)
  locationsByAnswer.set(pages, locations)
  return [...locations[scope]]
}

/** For checking a name. Listing zones takes a permission of its own: without it there are none, and Google is the judge. */
export function knownLocations(cloud: Cloud, project: string, scope: Identity['scope']): Promise<string[]> {
  return locationsOf(cloud, project, scope).catch((error: unknown) => {
    if (isAppError(error) && error.code === 'google_error') return []
    throw error
  })
}

/** The zones of the place's region, or all zones for a place without one. */
export const suggestZones: Lookup = async (cloud, { project, location }) =>
  (await zonesOf(cloud, project))
    .filter((zone) => !location || regionOf(zone) === regionOf(location))
    .map((value) => ({ value }))
