'use client'

import { useState, type FormEvent, type ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useApi } from '@/components/hooks/use-api'
import { useDebounced } from '@/components/hooks/use-debounced'
import { useConsole } from '@/components/shell/console-context'
import { Button, ButtonLink } from '@/components/ui/button'
import { CodeBlock } from '@/components/ui/code-block'
import { Combobox } from '@/components/ui/combobox'
import { FormField } from '@/components/ui/form-field'
import { Notice } from '@/components/ui/notice'
import { kindInWords } from '@/lib/common/plan-summary'
import { routes, withQuery } from '@/lib/common/routes'
import { lastSegment, type Ref } from '@/lib/resources/model/ref'
import { editAsColleagueAction } from './actions'

export function ColleagueForm({ project }: { project?: string }): ReactNode {
  const { readOnlyReason } = useConsole()
  const { run, pending, failure } = useAction()
  const [id, setId] = useState('')
  const [isFocused, setFocused] = useState(false)
  const [done, setDone] = useState<{ id: string; call: string }>()
  const q = useDebounced(id.includes('/') ? '' : id, 200)
  const found = useApi<{ items: Ref[] }>(withQuery('/resources', { project, q }), { enabled: isFocused })
  const options = found.data?.items.map((item) => ({
    value: item.id,
    label: item.name,
    hint: `${kindInWords(item.kind)} in ${item.project}`,
  }))

  function edit(event: FormEvent): void {
    event.preventDefault()
    setDone(undefined)
    run(
      () => editAsColleagueAction(id.trim()),
      (call) => setDone({ id: id.trim(), call }),
    )
  }

  return (
    <form onSubmit={edit} className="flex flex-col gap-3">
      <FormField label="Resource" problems={failure && [failure.message]}>
        <div className="flex gap-2">
          <Combobox
            placeholder="Find one by name"
            value={id}
            onChange={setId}
            onFocus={() => setFocused(true)}
            options={options ?? []}
            emptyText={found.error?.message ?? (found.isPending ? 'Loading…' : 'None was found.')}
          />
          <Button
            type="submit"
            pending={pending}
            disabledReason={readOnlyReason ?? (id ? undefined : 'Choose a resource first.')}
          >
            Edit it
          </Button>
        </div>
      </FormField>
      {done && (
        <Notice
          tone="ok"
          role="status"
          title={`A colleague has edited ${lastSegment(done.id)}`}
          actions={<ButtonLink href={routes.resource(done.id)}>Open it</ButtonLink>}
        >
          <div className="mt-1.5">
            <CodeBlock code={done.call} label="their call" />
          </div>
        </Notice>
      )}
    </form>
  )
}
