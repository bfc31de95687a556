import type { ReactNode } from 'react'
import type { Change } from '@/lib/common/plan'
import { kindInWords } from '@/lib/common/plan-summary'

/** What tells a resource from others of its name. Every cluster may have a `default-pool`. */
export function ChangePlace({ change }: { change: Pick<Change, 'id' | 'kind' | 'project' | 'location'> }): ReactNode {
  const { id, kind, project, location } = change
  // Between `projects/P/locations/L/COLLECTION` and the resource's own two segments.
  const [parent] = id.split('/').slice(5, -2)
  const what = parent ? `${kindInWords(kind)} of ${parent}` : kindInWords(kind)
  return <span className="mr-auto text-xs text-muted">{[what, project, location].filter(Boolean).join(' · ')}</span>
}
