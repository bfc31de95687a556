'use client'

import { Bell } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { DialogButton, RemoveButton } from '@/components/ui/dialog-button'
import { EmptyState } from '@/components/ui/empty-state'
import { FailureNotice } from '@/components/ui/failure'
import { Panel } from '@/components/ui/panel'
import { RelativeTime } from '@/components/ui/time'
import { NOTIFIED_EVENTS, WEBHOOK_FORMATS, type Webhook } from '@/lib/common/governance'
import { listed } from '@/lib/common/words'
import { removeWebhookAction, testWebhookAction } from './actions'
import { WebhookForm } from './webhook-form'

function WebhookRow({
  webhook: { id, name, origin, format, events, projects, lastAttempt },
}: {
  webhook: Webhook
}): ReactNode {
  const { run, pending, failure } = useAction()
  const when = listed(
    events.map((event) => NOTIFIED_EVENTS[event].toLowerCase()),
    'or',
  )
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {name} <Badge>{WEBHOOK_FORMATS[format]}</Badge>{' '}
          <span className="font-mono text-xs font-normal text-muted">{origin}</span>
        </p>
        <p className="text-muted">
          When {when}, in {projects ? listed(projects) : 'every project'}.
        </p>
        <p role="status" className={lastAttempt?.error ? 'text-danger' : 'text-muted'}>
          {lastAttempt ? (
            <>
              {lastAttempt.error ? 'Failed' : 'Delivered'} <RelativeTime at={lastAttempt.at} />. {lastAttempt.error}
            </>
          ) : (
            'Nothing has been sent yet.'
          )}
        </p>
        {failure && <FailureNotice failure={failure} />}
      </div>
      <div className="flex gap-1">
        <Button size="sm" variant="ghost" pending={pending} onClick={() => run(() => testWebhookAction(id))}>
          Send a test
        </Button>
        <RemoveButton
          title={`Remove ${name}?`}
          description="Messages that are waiting for it are dropped."
          remove={() => removeWebhookAction(id)}
        />
      </div>
    </li>
  )
}

export function WebhookList({ webhooks }: { webhooks: Webhook[] }): ReactNode {
  const add = (
    <DialogButton label="Add a webhook" title="Add a webhook">
      {() => <WebhookForm />}
    </DialogButton>
  )
  return (
    <Panel
      title="Webhooks"
      description="Messages are signed, and one that fails is retried for some hours."
      actions={add}
      flush
    >
      {webhooks.length === 0 ? (
        <EmptyState icon={<Bell />} title="No webhooks">
          Add the incoming webhook of a Slack channel or a Google Chat space, or a receiver of your own.
        </EmptyState>
      ) : (
        <ul className="divide-y">
          {webhooks.map((webhook) => (
            <WebhookRow key={webhook.id} webhook={webhook} />
          ))}
        </ul>
      )}
    </Panel>
  )
}
