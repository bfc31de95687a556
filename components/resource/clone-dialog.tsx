'use client'

import { Copy } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useState, useTransition, type ReactNode } from 'react'
import { routes } from '@/lib/common/routes'
import type { Place, Ref } from '@/lib/resources/model/ref'
import { Picker, ProjectPicker } from '../form/controls/picker'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { DialogForm } from '../ui/dialog-form'
import { FormField } from '../ui/form-field'
import type { PlaceLabels } from './place-labels'

/** Asks where the copy goes, since that decides which settings can come along. */
export function CloneDialog({ source, labels }: { source: Ref; labels: PlaceLabels }): ReactNode {
  const router = useRouter()
  const { readOnlyReason } = useConsole()
  const [pending, startTransition] = useTransition()
  const [place, setPlace] = useState<Place>({
    project: source.project,
    location: source.location,
    parent: source.parent,
  })
  const input = (part: keyof Place): { value: string; onChange(text: string): void } => ({
    value: place[part] ?? '',
    onChange: (text) => setPlace({ ...place, [part]: text }),
  })

  const submit = (): void => startTransition(() => router.push(routes.clone(source.id, { ...place })))
  const trigger = (
    <Button disabledReason={readOnlyReason}>
      <Copy />
      Clone
    </Button>
  )
  return (
    <Dialog
      title={`Clone ${source.name}`}
      description="Choose where the copy goes. A form then opens with these settings and a preview."
      trigger={trigger}
    >
      <DialogForm action="Continue" pending={pending} failure={undefined} onSubmit={submit}>
        <FormField label="Project">
          <ProjectPicker {...input('project')} />
        </FormField>
        {labels.location && (
          <FormField label={labels.location}>
            <Picker {...input('location')} kind={source.kind} path="/location" place={place} />
          </FormField>
        )}
        {labels.parent && (
          <FormField label={labels.parent}>
            <Picker {...input('parent')} kind={source.kind} path="/parent" place={place} />
          </FormField>
        )}
      </DialogForm>
    </Dialog>
  )
}
