'use client'

import { useState, type ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { CodeBlock } from '@/components/ui/code-block'
import { FormField } from '@/components/ui/form-field'
import { Notice } from '@/components/ui/notice'
import { routes } from '@/lib/common/routes'
import { lastSegment } from '@/lib/resources/model/ref'
import { editAsColleagueAction } from './actions'
import { ControlForm } from './control-form'
import { ResourcePicker } from './resource-picker'

export function ColleagueForm({ project }: { project?: string }): ReactNode {
  const [typed, setTyped] = useState('')
  const id = typed.trim()
  const edited = (call: string): ReactNode => (
    <Notice
      tone="ok"
      role="status"
      title={`A colleague has edited ${lastSegment(id)}`}
      actions={<ButtonLink href={routes.resource(id)}>Open it</ButtonLink>}
    >
      <div className="mt-1.5">
        <CodeBlock code={call} label="their call" />
      </div>
    </Notice>
  )
  return (
    <ControlForm
      action="Edit it"
      missing={!id && 'Choose a resource first.'}
      send={() => editAsColleagueAction(id)}
      onDone={edited}
    >
      <FormField label="Resource" className="col-span-full">
        <ResourcePicker among={{ project }} value={typed} onChange={setTyped} />
      </FormField>
    </ControlForm>
  )
}
