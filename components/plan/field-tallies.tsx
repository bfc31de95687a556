import type { ReactNode } from 'react'
import { kindInWords } from '@/lib/common/plan-summary'
import { counted } from '@/lib/common/words'
import { ShowMore } from '../ui/show-more'
import type { FieldTally } from './digest'

const MOST_OUTCOMES = 4

function Outcomes({ outcomes }: Pick<FieldTally, 'outcomes'>): ReactNode {
  const others = outcomes.length - MOST_OUTCOMES
  return (
    <div className="min-w-0 py-0.5">
      {outcomes.slice(0, MOST_OUTCOMES).map(({ text, count }) => (
        <p key={text} className="flex gap-x-2 max-sm:flex-col">
          <span title={text} className="line-clamp-2 font-medium wrap-anywhere">
            {text}
          </span>{' '}
          <span className="shrink-0 text-muted tabular-nums">in {counted(count, 'resource')}</span>
        </p>
      ))}
      {others > 0 && <p className="text-muted">and {counted(others, 'other value')}</p>}
    </div>
  )
}

/** A long plan by field: what each becomes, and in how many resources. Choosing one filters by it. */
export function FieldTallies({
  tallies,
  onChoose,
}: {
  tallies: FieldTally[]
  onChoose(path: string): void
}): ReactNode {
  if (tallies.length === 0) return null
  return (
    <div role="group" aria-label="New values" className="mb-2">
      <h3 className="mb-1 text-xs font-semibold">New values</h3>
      <div className="divide-y">
        <ShowMore items={tallies} step={8}>
          {({ kind, path, label, outcomes }) => (
            <div key={`${kind} ${path}`} className="grid grid-cols-[2fr_3fr] items-start gap-3 py-1">
              <button
                type="button"
                title={`Show the changes of ${path}`}
                onClick={() => onChoose(path)}
                className="min-h-6 justify-self-start text-left wrap-anywhere hover:text-accent hover:underline"
              >
                {label} <span className="text-xs text-muted">{kindInWords(kind)}</span>
              </button>
              <Outcomes outcomes={outcomes} />
            </div>
          )}
        </ShowMore>
      </div>
    </div>
  )
}
