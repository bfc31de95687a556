import type { Identity } from '@/lib/resources/model/ref'

export const LOCATION_LABELS: Record<Identity['scope'], string> = {
  zone: 'Zone',
  region: 'Region',
  location: 'Location',
  project: 'Location',
}
