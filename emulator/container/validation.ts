import { zonesOf } from '../compute/locations'
import { invalid } from './errors'
import type { Site } from './types'

const LABEL_KEY = /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u
const LABEL_VALUE = /^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u
const MAX_LABELS = 64

export function checkName(field: string, name: string | undefined): string {
  if (!name) throw invalid(`${field} must be specified.`)
  if (name.length > 40) throw invalid(`${field} must be less than 40 characters.`)
  if (!/^[a-z]([-a-z0-9]*[a-z0-9])?$/.test(name)) {
    throw invalid(
      `Invalid value for field "${field}": "${name}". Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?)'.`,
    )
  }
  return name
}

export function checkResourceLabels(labels: Record<string, string> = {}): void {
  if (Object.keys(labels).length > MAX_LABELS)
    throw invalid(`Invalid field 'resource_labels': at most ${MAX_LABELS} labels are allowed.`)
  const rule =
    'It must only contain lowercase letters, numeric characters, underscores and dashes, and be at most 63 characters long.'
  for (const [key, value] of Object.entries(labels)) {
    if (!LABEL_KEY.test(key))
      throw invalid(`Invalid field 'resource_labels.key': "${key}". It must start with a lowercase letter. ${rule}`)
    if (!LABEL_VALUE.test(value)) throw invalid(`Invalid field 'resource_labels.value': "${value}". ${rule}`)
  }
}

export function checkZones(site: Site, zones: string[]): string[] {
  const stray = zones.find((zone) => !zonesOf(site.region).includes(zone))
  if (stray !== undefined)
    throw invalid(`Specified location "${stray}" is not a valid zone in the cluster's region "${site.region}".`)
  if (new Set(zones).size < zones.length) throw invalid('Locations must not contain duplicates.')
  return zones
}

export function checkClusterZones(site: Site, zones: string[]): string[] {
  checkZones(site, zones)
  if (site.location !== site.region && !zones.includes(site.location)) {
    throw invalid(`Cluster.locations must include the cluster's primary zone "${site.location}".`)
  }
  return zones
}

export function checkCount(field: string, count = 0): number {
  if (count < 0) throw invalid(`${field} must be greater than or equal to zero.`)
  return count
}

/** Protocol buffers cannot tell an empty string or list, or an enum's zero, from a field that was left out. */
export function isSet(value: unknown): boolean {
  if (typeof value === 'string') return value !== '' && !/^([A-Z0-9_]+_)?UNSPECIFIED$/.test(value)
  return Array.isArray(value) ? value.length > 0 : value !== undefined
}

/** The fields that the sender set, to be spread over defaults. */
export function setFields<T extends object>(sent: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(sent ?? {}).filter(([, value]) => isSet(value))) as Partial<T>
}
