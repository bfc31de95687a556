import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { attempt } from '@/app/_lib/attempt'
import { requireSession } from '@/app/_lib/session'
import { JobView } from '@/components/kinds/patch-deployment/job-view'
import { routes } from '@/lib/common/routes'
import { makeRef } from '@/lib/resources/model/ref'
import { patchDeployment } from '@/lib/resources/patch-deployment'
import { getPatchJob } from '@/lib/services/patch-jobs'
import { getResource } from '@/lib/services/resources'
import { FailedPage } from '../../../../_lib/failed-page'

export const metadata: Metadata = { title: 'Patch job' }

export default async function PatchJobPage({
  params,
}: {
  params: Promise<{ project: string; job: string }>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const segments = await params
  const project = segments.project.replace(/%3A/gi, ':')
  const crumbs = [{ label: patchDeployment.plural, href: routes.list(patchDeployment, { project }) }]
  const { value: job, failure } = await attempt(
    getPatchJob(runtime, actor, `projects/${project}/patchJobs/${segments.job}`),
  )
  if (failure) return <FailedPage title="Patch job" crumbs={crumbs} failure={failure} />
  // A job outlives its deployment, and one started elsewhere may never have had one.
  const { value: deployment } = await attempt(
    getResource(runtime, actor, makeRef(patchDeployment, { project }, job.name ?? '').id),
  )
  if (deployment) crumbs.push({ label: deployment.ref.name, href: routes.resource(deployment.ref.id) })
  return <JobView key={job.id} initial={job} crumbs={crumbs} />
}
