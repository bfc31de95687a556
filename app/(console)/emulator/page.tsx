import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { Page, PageHeader } from '@/components/ui/page'
import { Panel } from '@/components/ui/panel'
import { getLatency, listFaults } from '@/lib/services/emulator'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { FailedPage } from '../_lib/failed-page'
import { ColleagueForm } from './colleague-form'
import { FaultForm } from './fault-form'
import { FaultList } from './fault-list'
import { LatencySelect } from './latency-select'

export const metadata: Metadata = { title: 'Emulator' }

export default async function EmulatorPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const project = param(await searchParams, 'project')
  const { value, failure } = await attempt(Promise.all([listFaults(runtime, actor), getLatency(runtime, actor)]))
  if (failure) return <FailedPage title="Emulator" failure={failure} />
  const [faults, latencyMs] = value
  return (
    <Page narrow>
      <PageHeader
        title="Emulator"
        description="Make the cloud misbehave, then apply a change and see how Plumbline copes. A restart of the emulator clears every failure."
      />
      <Panel title="Arrange a failure">
        <FaultForm key={project} project={project} />
      </Panel>
      <FaultList faults={faults.filter((fault) => !project || !fault.project || fault.project === project)} />
      <Panel
        title="A colleague’s edit"
        description="Changes one setting outside Plumbline. That is drift, and a preview that involves the setting goes stale."
      >
        <ColleagueForm project={project} />
      </Panel>
      <Panel title="A slow network">
        <LatencySelect ms={latencyMs} />
      </Panel>
    </Page>
  )
}
