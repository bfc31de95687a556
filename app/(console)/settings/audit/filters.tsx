import Form from 'next/form'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FormField } from '@/components/ui/form-field'
import { Input, Select } from '@/components/ui/input'
import { routes } from '@/lib/common/routes'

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

export const FILTERS = ['actor', 'action', 'target', 'project', 'from', 'to'] as const
export type Filter = Partial<Record<(typeof FILTERS)[number], string>>

export function Filters({ filter }: { filter: Filter }): ReactNode {
  return (
    <Form
      action={routes.audit()}
      className="grid grid-cols-2 items-end gap-3 sm:grid-cols-3 xl:grid-cols-[repeat(5,1fr)_auto]"
    >
      <input type="hidden" name="project" value={filter.project ?? ''} />
      <FormField label="Who" className="max-sm:col-span-2">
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
      <Button type="submit" className="max-sm:col-span-2">
        Filter
      </Button>
    </Form>
  )
}
