import clsx from 'clsx'
import type { ReactNode } from 'react'
import type { ErrorCode } from '@/lib/common/errors'
import type { Failure } from '@/lib/common/outcome'
import type { Problem } from '@/lib/common/problem'
import { counted } from '@/lib/common/words'
import { Message } from './message'
import { Notice } from './notice'

const MOST_LISTED = 100

const TITLES: Partial<Record<ErrorCode, string>> = {
  forbidden: 'Not allowed',
  not_found: 'Not found',
  google_error: 'Google could not be read',
  stale: 'The cloud has changed since your preview',
  approval_required: 'This plan needs approval',
  blocked: 'This plan is blocked',
  unavailable: 'Plumbline is not available',
}

function whereabouts({ file, line, resource, path }: Problem): string {
  return [file && (line ? `${file}:${line}` : file), resource?.split('/').at(-1), path].filter(Boolean).join(' · ')
}

/** Problems or warnings, each with where it is. */
export function ProblemList({ problems }: { problems: readonly Problem[] }): ReactNode {
  const scrolls = problems.length > 4
  return (
    <ul
      className={clsx('flex flex-col gap-1.5', scrolls && 'max-h-80 overflow-y-auto')}
      tabIndex={scrolls ? 0 : undefined}
    >
      {problems.slice(0, MOST_LISTED).map((problem, index) => (
        <li key={index}>
          <Message text={problem.message} />
          <span className="block font-mono text-xs text-muted">{whereabouts(problem)}</span>
        </li>
      ))}
      {problems.length > MOST_LISTED && <li>And {counted(problems.length - MOST_LISTED, 'other')}.</li>}
    </ul>
  )
}

export function FailureNotice({ failure, actions }: { failure: Failure; actions?: ReactNode }): ReactNode {
  const title = TITLES[failure.code]
  const message = <Message text={failure.message} />
  return (
    <Notice tone="danger" title={title ?? message} actions={actions}>
      {title && <p>{message}</p>}
      {failure.problems && <ProblemList problems={failure.problems} />}
    </Notice>
  )
}
