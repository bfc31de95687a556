import { ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { groupBy } from '@/lib/common/group-by'
import { worstDisruption, type Change } from '@/lib/common/plan'
import { kindInWords } from '@/lib/common/plan-summary'
import { counted, listed } from '@/lib/common/words'
import { lastSegment } from '@/lib/resources/model/ref'
import { Notice } from '../ui/notice'
import { ShowMore } from '../ui/show-more'
import { DISRUPTION_LOOKS } from './badges'

function harmInWords({ harm, disruption, alsoDestroys, kind, name }: Change): string {
  const fallback = disruption === 'none' ? [] : [`${DISRUPTION_LOOKS[disruption][0]}: ${kindInWords(kind)} ${name}.`]
  const words = new Set(harm.join(' ').split(/[^\w-]+/))
  const names = alsoDestroys.map(lastSegment)
  const lost = names.every((lostName) => words.has(lostName))
    ? []
    : [`Lost with it: ${listed(names, 'and', Infinity)}.`]
  return [...(harm.length > 0 ? harm : fallback), ...lost].join(' ')
}

/** What the changes would disturb or destroy, the destructive ones first. */
export function Harm({ changes }: { changes: readonly Change[] }): ReactNode {
  const harmful = changes.filter((change) => harmInWords(change) !== '')
  if (harmful.length === 0) {
    return (
      <p className="flex items-center gap-1.5 text-muted">
        <ShieldCheck className="text-ok" />
        Nothing is restarted or destroyed.
      </p>
    )
  }
  const destroying = harmful.filter((change) => change.disruption === 'destroys')
  const worst = worstDisruption(harmful.map((change) => change.disruption))
  const destroyed = new Set(destroying.flatMap((change) => [change.id, ...change.alsoDestroys]))
  const title =
    worst === 'destroys'
      ? `Destroys ${counted(destroyed.size, 'resource')}`
      : worst === 'none'
        ? 'Has side effects'
        : DISRUPTION_LOOKS[worst][0]
  return (
    <Notice tone={worst === 'destroys' ? 'danger' : 'warn'} role="note" title={title}>
      <ShowMore items={groupBy([...new Set([...destroying, ...harmful])], harmInWords)} step={8}>
        {(same) => (
          <p key={same[0].id}>
            {changes.length > 1 && (
              <span className="font-medium">
                {same.length > 1 && 'Each of '}
                {listed(same.map(({ name }) => name))}:{' '}
              </span>
            )}
            {harmInWords(same[0])}
          </p>
        )}
      </ShowMore>
    </Notice>
  )
}
