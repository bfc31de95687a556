import type { ReactNode } from 'react'
import type { RunSummary } from '@/lib/common/run'
import { Status } from '../ui/status'
import { Elapsed } from '../ui/time'

export function isScheduled({ status, startAt }: RunSummary): boolean {
  return status === 'queued' && startAt !== undefined
}

export function RunStatus({ run }: { run: RunSummary }): ReactNode {
  return <Status state={run.status} word={isScheduled(run) ? 'scheduled' : undefined} />
}

/** When it began; nothing for a run that is waiting for its time, or was cancelled before it. */
export function startOf(run: RunSummary): string | undefined {
  const { createdAt, startAt, endedAt } = run
  if (!startAt) return createdAt
  return isScheduled(run) || (endedAt && Date.parse(endedAt) < Date.parse(startAt)) ? undefined : startAt
}

export function RunDuration({ run }: { run: RunSummary }): ReactNode {
  const from = startOf(run)
  return from && <Elapsed from={from} to={run.endedAt} />
}
