'use client'

import Link from 'next/link'
import { useState, type ReactNode } from 'react'
import { useApi } from '@/components/hooks/use-api'
import { Button } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { Notice } from '@/components/ui/notice'
import { Panel } from '@/components/ui/panel'
import { SkeletonRows } from '@/components/ui/skeleton'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { Elapsed, Time } from '@/components/ui/time'
import { routes, withQuery } from '@/lib/common/routes'
import type { JobSummary } from '@/lib/resources/patch-deployment/jobs'
import type { JobPage } from '@/lib/services/patch-jobs'
import { JobStatus, vmTally } from './job-status'

const FEW_JOBS = 8

const HEAD = (
  <>
    <Th>Started</Th>
    <Th>Status</Th>
    <Th className="max-sm:hidden">VMs</Th>
    <Th className="max-md:hidden">Started by</Th>
    <Th className="max-md:hidden">Took</Th>
  </>
)

function JobRow({ job }: { job: JobSummary }): ReactNode {
  return (
    <Tr>
      <Td>
        <Link href={routes.resource(job.id)} prefetch={false} className="link-quiet max-sm:*:whitespace-normal">
          <Time at={job.createdAt} />
        </Link>
      </Td>
      <Td>
        <JobStatus job={job} />
      </Td>
      <Td className="whitespace-nowrap max-sm:hidden">{vmTally(job)}</Td>
      <Td className="max-md:hidden">{job.scheduled ? 'Schedule' : 'Request'}</Td>
      <Td className="max-md:hidden">
        <Elapsed from={job.createdAt} to={job.endedAt} />
      </Td>
    </Tr>
  )
}

/** A deployment's jobs. It stays fresh, so a job that the schedule starts appears by itself. */
export function JobList({ project, deployment }: { project: string; deployment: string }): ReactNode {
  const [tokens, setTokens] = useState<string[]>([])
  const [showsAll, setShowsAll] = useState(false)
  const { data, error, refetch } = useApi<JobPage>(
    withQuery('/patch-jobs', { project, deployment, pageToken: tokens.at(-1) }),
    {
      refetchInterval: ({ state }) => (state.data?.items.some((job) => job.outcome === 'running') ? 2000 : 30_000),
    },
  )
  const { items = [], nextPageToken } = data ?? {}
  const shown = showsAll ? items : items.slice(0, FEW_JOBS)
  const isCut = shown.length < items.length

  function showOlder(): void {
    setShowsAll(true)
    if (!isCut && nextPageToken) setTokens([...tokens, nextPageToken])
  }

  const paging = (
    <>
      {tokens.length > 0 && (
        <Button size="sm" onClick={() => setTokens(tokens.slice(0, -1))}>
          Newer
        </Button>
      )}
      {(isCut || nextPageToken) && (
        <Button size="sm" onClick={showOlder}>
          Older
        </Button>
      )}
    </>
  )
  return (
    <Panel title="Jobs" actions={paging} flush>
      {error && (
        <div className="p-4">
          <Notice
            tone="danger"
            title="The jobs could not be read"
            actions={<Button onClick={() => void refetch()}>Try again</Button>}
          >
            {error.message}
          </Notice>
        </div>
      )}
      {!data && !error && (
        <div className="p-4">
          <SkeletonRows rows={3} />
        </div>
      )}
      {data && items.length === 0 && (
        <EmptyState title={nextPageToken || tokens.length > 0 ? 'No jobs in this period' : 'No jobs yet'}>
          A dry run shows which VMs a job would reach, and installs nothing.
        </EmptyState>
      )}
      {items.length > 0 && (
        <Table label="Jobs" head={HEAD}>
          {shown.map((job) => (
            <JobRow key={job.id} job={job} />
          ))}
        </Table>
      )}
    </Panel>
  )
}
