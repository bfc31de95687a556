const REGIONS_BY_AREA = {
  africa: 'south1',
  asia: 'east1 east2 northeast1 northeast2 northeast3 south1 south2 southeast1 southeast2 southeast3',
  australia: 'southeast1 southeast2',
  europe: 'central2 north1 north2 southwest1 west1 west2 west3 west4 west6 west8 west9 west10 west12',
  me: 'central1 central2 west1',
  northamerica: 'northeast1 northeast2 south1',
  southamerica: 'east1 west1',
  us: 'central1 east1 east4 east5 south1 west1 west2 west3 west4',
}

const UNUSUAL_ZONES = new Map([
  ['us-central1', 'abcf'],
  ['us-east1', 'bcd'],
  ['europe-west1', 'bcd'],
])

export const REGIONS = Object.entries(REGIONS_BY_AREA).flatMap(([area, names]) =>
  names.split(' ').map((name) => `${area}-${name}`),
)

export const ZONES = REGIONS.flatMap(zonesOf)

export function zonesOf(region: string): string[] {
  return [...(UNUSUAL_ZONES.get(region) ?? 'abc')].map((letter) => `${region}-${letter}`)
}

export function regionOf(zone: string): string {
  return zone.slice(0, zone.lastIndexOf('-'))
}

export function isRegion(name: string): boolean {
  return REGIONS.includes(name)
}

export function isZone(name: string): boolean {
  return ZONES.includes(name)
}
