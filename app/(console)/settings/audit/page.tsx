import { ScrollText } from 'lucide-react'
import type { Metadata } from 'next'
import Form from 'next/form'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { FormField } from '@/components/ui/form-field'
import { Input, Select } from '@/components/ui/input'
import { Page, PageHeader } from '@/components/ui/page'
import { Pager } from '@/components/ui/pager'
import { Card } from '@/components/ui/panel'
import { routes, withQuery } from '@/lib/common/routes'
import { listAudit } from '@/lib/services/audit'
import { attempt } from '../../../_lib/attempt'
import { param, type SearchParams } from '../../../_lib/search-params'
import { requireSession } from '../../../_lib/session'
import { ReadFailure } from '../../_lib/failed-page'
import { AuditTable } from './audit-table'
import { VerifyButton } from './verify-button'

export const metadata: Metadata = { title: 'Audit' }

const TOPICS = {
  '': 'All',
  'plan.': 'Applies and reviews',
  'run.': 'Runs',
  'session.': 'Sign-ins',
  'member.': 'Members',
  'token.': 'Tokens',
  'rules.': 'Rules',
  'webhook.': 'Webhooks',
}
const FILTERS = ['actor', 'action', 'target', 'project', 'from', 'to'] as const
const DAY_MS = 86_400_000

type Filter = Partial<Record<(typeof FILTERS)[number], string>>

function startOf(day: string | undefined, daysLater: number = 0): Date | undefined {
  const start = Date.parse(`${day}T00:00:00Z`)
  return Number.isNaN(start) ? undefined : new Date(start + daysLater * DAY_MS)
}

function Filters({ filter }: { filter: Filter }): ReactNode {
  return (
    <Form action={routes.audit()} className="grid items-end gap-3 sm:grid-cols-3 xl:grid-cols-[repeat(5,1fr)_auto]">
      <input type="hidden" name="project" value={filter.project ?? ''} />
      <FormField label="Who">
        <Input name="actor" defaultValue={filter.actor} placeholder="An email address" />
      </FormField>
      <FormField label="Action">
        <Select name="action" defaultValue={filter.action}>
          {Object.entries(TOPICS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </FormField>
      <FormField label="Target contains">
        <Input name="target" defaultValue={filter.target} />
      </FormField>
      <FormField label="First day (UTC)">
        <Input type="date" name="from" max="9999-12-30" defaultValue={filter.from} />
      </FormField>
      <FormField label="Last day (UTC)">
        <Input type="date" name="to" max="9999-12-30" defaultValue={filter.to} />
      </FormField>
      <Button type="submit">Filter</Button>
    </Form>
  )
}

export default async function AuditPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const filter: Filter = Object.fromEntries(FILTERS.map((name) => [name, param(query, name)]))
  const [from, to, pageToken] = [startOf(filter.from), startOf(filter.to, 1), param(query, 'pageToken')]
  const { value, failure } = await attempt(listAudit(runtime, actor, { ...filter, from, to, pageToken }))
  const exportLink = (format: string, label: string): ReactNode => (
    <a
      className="link"
      href={withQuery('/api/v1/audit/export', { ...filter, from: from?.toISOString(), to: to?.toISOString(), format })}
    >
      {label}
    </a>
  )
  return (
    <Page>
      <PageHeader
        title="Audit"
        description={
          <>
            Who did what, newest first. Export as {exportLink('csv', 'CSV')} or {exportLink('jsonl', 'JSON lines')}.
          </>
        }
        actions={<VerifyButton />}
      />
      <Filters key={JSON.stringify(filter)} filter={filter} />
      {failure ? (
        <ReadFailure failure={failure} />
      ) : (
        <Card>
          {value.items.length > 0 ? (
            <AuditTable entries={value.items} />
          ) : (
            <EmptyState icon={<ScrollText />} title="No entries">
              {actor.role === 'admin'
                ? 'Nothing matches these filters.'
                : 'You see the applies and reviews in your own projects.'}
            </EmptyState>
          )}
        </Card>
      )}
      <Pager
        hrefOf={(token) => routes.audit({ ...filter, pageToken: token })}
        pageToken={pageToken}
        nextPageToken={value?.nextPageToken}
      />
    </Page>
  )
}
