import clsx from 'clsx'
import { CircleAlert, CircleHelp, Hourglass, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  NO_EVICTION,
  WORKLOADS_UNKNOWN,
  type Gravity,
  type WorkloadGroup,
  type WorkloadLine,
  type WorkloadReport,
} from '@/lib/common/workload-words'
import { Disclosure } from '../ui/disclosure'
import { ShowMore } from '../ui/show-more'
import { Sentences } from './sentences'

const LOOKS: Partial<Record<Gravity, [LucideIcon, colour: string]>> = {
  stranded: [CircleAlert, 'text-danger'],
  down: [CircleAlert, 'text-warn'],
  blocked: [Hourglass, 'text-warn'],
}

function Lines({ lines, step }: { lines: WorkloadLine[]; step?: number }): ReactNode {
  const shared = lines.length > 1 && lines.every(({ why }) => why === lines[0]?.why) && lines[0]?.why
  return (
    <div className="flex flex-col gap-1 pl-5">
      {shared && <p className="text-xs text-muted">For each: {shared}</p>}
      <ShowMore items={lines} step={shared && step ? 2 * step : step}>
        {({ name, facts, why }) => (
          <p key={name + facts}>
            {name} <span className="text-xs text-muted">{facts}</span>
            {why && !shared && <span className="block text-xs text-muted"> {why}</span>}
          </p>
        )}
      </ShowMore>
    </div>
  )
}

function Notes({ texts }: { texts: string[] }): ReactNode {
  return <Sentences texts={texts} step={5} className="pl-5 text-xs text-muted" />
}

function Heading({ look: [Icon, colour], children }: { look: [LucideIcon, string]; children: string }): ReactNode {
  return (
    <p className="flex gap-1.5 pb-0.5 font-semibold">
      <Icon className={clsx('mt-0.75 size-3.5', colour)} />
      {children}
    </p>
  )
}

function Group({ group: { gravity, title, lines } }: { group: WorkloadGroup }): ReactNode {
  const look = LOOKS[gravity]
  return look ? (
    <div className="py-1">
      <Heading look={look}>{title}</Heading>
      <Lines lines={lines} step={lines.length > 6 ? 4 : 6} />
    </div>
  ) : (
    <Disclosure summary={title}>
      <Lines lines={lines} />
    </Disclosure>
  )
}

/** What a plan does to pods, the gravest first. */
export function Workloads({ report }: { report: WorkloadReport }): ReactNode {
  const { groups, unknown, notes, notSimulated } = report
  return (
    <div
      role="group"
      aria-label="Workloads"
      className="flex flex-col gap-0.5 rounded-lg border px-3 py-1.5 wrap-anywhere"
    >
      {unknown.length > 0 && (
        <div className="py-1">
          <Heading look={[CircleHelp, 'text-warn']}>{WORKLOADS_UNKNOWN}</Heading>
          <Notes texts={unknown} />
        </div>
      )}
      {groups.map((group) => (
        <Group key={group.gravity} group={group} />
      ))}
      {groups.length + unknown.length === 0 && <p className="py-1 text-muted">{NO_EVICTION}.</p>}
      <Notes texts={notes} />
      {notSimulated.length > 0 && (
        <Disclosure summary="What isn't simulated" className="text-muted">
          <Notes texts={notSimulated} />
        </Disclosure>
      )}
    </div>
  )
}
