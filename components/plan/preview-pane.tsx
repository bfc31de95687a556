'use client'

import clsx from 'clsx'
import { lazy, Suspense, useState, type ReactNode } from 'react'
import { summarisePlan } from '@/lib/common/plan-summary'
import { routes } from '@/lib/common/routes'
import { Button, ButtonLink } from '../ui/button'
import { FailureNotice } from '../ui/failure'
import { Skeleton } from '../ui/skeleton'
import { Spinner } from '../ui/spinner'
import { ApplyControls } from './apply-controls'
import type { Preview } from './use-preview'

// Fetched with the first plan: until something is typed, a form has none.
const PlanDetails = lazy(async () => ({ default: (await import('./plan-details')).PlanDetails }))

interface PreviewPaneProps {
  preview: Preview
  /** Shown in place of the plan or its failure. Nothing can be applied meanwhile, for this `reason`. */
  instead?: { content: ReactNode; reason: string }
  /** Buttons for the heading's row. */
  tools?: ReactNode
  /** Choices about how the plan is carried out, shown under its summary. */
  children?: ReactNode
  onApplied?(): void
  className?: string
}

/** A preview that follows its request, and the way to apply it. */
export function PreviewPane({ preview, instead, tools, children, onApplied, className }: PreviewPaneProps): ReactNode {
  const { failure, refresh } = preview
  const plan = instead ? undefined : preview.plan
  // A plan may arrive before the script that draws it, and nobody should apply what they can't see.
  const [details, setDetails] = useState<HTMLElement | null>(null)
  const isCurrent = preview.isCurrent && (!plan || details !== null)
  const blockedReason = isCurrent
    ? (instead?.reason ?? (failure && 'There is no preview to apply.'))
    : 'The preview is being updated.'
  const previewAgain = <Button onClick={refresh}>Preview again</Button>
  return (
    <section
      aria-label="Preview"
      aria-busy={!isCurrent}
      className={clsx('flex min-w-0 flex-col rounded-lg border bg-surface', className)}
    >
      <div className="flex h-11 shrink-0 items-center gap-2 border-b px-4">
        <h2 className="font-semibold">Preview</h2>
        <span className="mr-auto flex items-center gap-1.5 text-xs text-muted [&>svg]:size-3">
          {!isCurrent && (
            <>
              <Spinner />
              Updating
            </>
          )}
        </span>
        {tools}
      </div>
      <div
        tabIndex={0}
        role="group"
        aria-label="What will happen"
        className="relative flex min-h-0 flex-col gap-2 overflow-y-auto p-4 -outline-offset-2"
      >
        <p role="status" className="text-base font-semibold wrap-anywhere empty:absolute">
          {plan && summarisePlan(plan.changes)}
        </p>
        {children}
        {instead?.content}
        {plan && (
          <Suspense fallback={<Skeleton className="h-24" />}>
            <div ref={setDetails} className="contents">
              <PlanDetails plan={plan} />
            </div>
          </Suspense>
        )}
        {!instead && failure && <FailureNotice failure={failure} actions={previewAgain} />}
        {!instead && !plan && !failure && <Skeleton className="h-24" />}
      </div>
      <div className="shrink-0 border-t px-4 py-3">
        <ApplyControls plan={plan} blockedReason={blockedReason} previewAgain={previewAgain} onApplied={onApplied}>
          {plan?.changes.some((change) => change.action !== 'none') && (
            <ButtonLink variant="ghost" href={routes.plan(plan.id)} prefetch={false} disabledReason={blockedReason}>
              Open as a page to share
            </ButtonLink>
          )}
        </ApplyControls>
      </div>
    </section>
  )
}
