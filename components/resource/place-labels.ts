import type { Kind } from '@/lib/resources/model/kind'
import type { Place } from '@/lib/resources/model/ref'
import { kindNamed } from '@/lib/resources/registry'
import { LOCATION_LABELS } from './location-label'

export type PlaceLabels = Record<keyof Place, string | undefined>

/** What a kind calls the parts of its place; nothing for a part that it lacks. */
export function placeLabels({ identity: { scope, parent } }: Kind): PlaceLabels {
  return {
    project: 'Project',
    location: scope === 'project' ? undefined : LOCATION_LABELS[scope],
    parent: parent && kindNamed(parent.kind).label,
  }
}
