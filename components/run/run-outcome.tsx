'use client'

import type { ReactNode } from 'react'
import { routes } from '@/lib/common/routes'
import type { Run, Step } from '@/lib/common/run'
import { counted, listed } from '@/lib/common/words'
import { PlanButton } from '../plan/plan-button'
import { useConsole } from '../shell/console-context'
import { ButtonLink } from '../ui/button'
import { Notice } from '../ui/notice'
import type { RunChange } from './run-changes'

const MOST_LINKED = 4

function Success({ changes }: { changes: readonly RunChange[] }): ReactNode {
  const verified = changes.filter((change) => change.isVerified && change.action !== 'run')
  const remaining = changes.filter((change) => change.hasPage && change.action !== 'delete')
  // Past a few, the names among the steps serve better.
  const links = (remaining.length > MOST_LINKED ? [] : remaining).map(({ id, name }) => (
    <ButtonLink key={id} href={routes.resource(id)} className="max-w-full">
      <span className="truncate">Open {name}</span>
    </ButtonLink>
  ))
  const [only, second] = verified
  const readBack = second
    ? `${counted(verified.length, 'resource')} were read back from the cloud, and are as planned.`
    : only &&
      (only.action === 'delete'
        ? `The cloud was read back, and ${only.name} is gone.`
        : `${only.name} was read back from the cloud, and is as planned.`)
  return (
    <Notice
      tone="ok"
      role="status"
      title={only ? 'Applied and verified' : 'Finished'}
      actions={links.length > 0 && links}
    >
      {readBack ?? 'Google reported success for every step.'}
    </Notice>
  )
}

/** In a run of several changes, "Change retention" says nothing without the resource's name. */
function stepsInWords(changes: readonly RunChange[], keeps: (step: Step) => boolean): string {
  const steps = changes.flatMap(({ name, steps }) =>
    steps
      .filter(keeps)
      .map(({ summary }) => `“${summary}”${changes.length > 1 && !summary.includes(name) ? ` on ${name}` : ''}`),
  )
  return listed(steps, 'and', 4)
}

/** How a run ended, and the way on from there. */
export function RunOutcome({ run, changes }: { run: Run; changes: readonly RunChange[] }): ReactNode {
  const { actions } = useConsole()
  if (run.status === 'succeeded') return <Success changes={changes} />
  const done = stepsInWords(changes, (step) => step.status === 'succeeded')
  const rest = stepsInWords(changes, (step) => step.status !== 'succeeded')
  return (
    <Notice
      tone={run.status === 'failed' ? 'danger' : 'warn'}
      role="alert"
      title={run.status === 'failed' ? 'The run failed' : 'The run was cancelled'}
      actions={
        rest ? (
          <PlanButton makePlan={() => actions.planRest(run.id)}>Preview the rest</PlanButton>
        ) : (
          <PlanButton makePlan={() => actions.planAgain(run.planId)}>Preview what still differs</PlanButton>
        )
      }
    >
      {run.error && <p className="mb-1.5">{run.error.message}</p>}
      <p>
        <span className="font-medium">Done:</span> {done || 'nothing'}.
      </p>
      {rest && (
        <p>
          <span className="font-medium">Not done:</span> {rest}.
        </p>
      )}
    </Notice>
  )
}
