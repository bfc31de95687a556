'use client'

import { useState, type ComponentProps, type ReactNode } from 'react'
import { withQuery } from '@/lib/common/routes'
import type { Option } from '@/lib/resources/model/field'
import type { Place } from '@/lib/resources/model/ref'
import { useApi, useProjects } from '../../hooks/use-api'
import { Combobox } from '../../ui/combobox'

export type TextInputProps = Omit<ComponentProps<typeof Combobox>, 'options' | 'emptyText'>

interface PickerProps extends TextInputProps {
  kind: string
  /** A field's path, `/location` or `/parent`. Indexes of rows are ignored. */
  path: string
  place: Place
}

const FRESH_MS = 15_000

function emptyText({ error, isPending }: { error: Error | null; isPending: boolean }, none: string): string {
  if (error) return `${error.message} You can still type a value.`
  return isPending ? 'Loading…' : none
}

/** Text with suggestions from the cloud. They are read only while it has the focus, not as the place is typed. */
export function Picker({ kind, path, place, ...input }: PickerProps): ReactNode {
  const [isFocused, setFocused] = useState(false)
  const { project, location, parent } = place
  const query = {
    kind,
    path: path.replace(/\[\d+\]/g, ''),
    project,
    location: path === '/location' ? undefined : location,
    parent: path.startsWith('/') ? undefined : parent,
  }
  const found = useApi<{ items: Option[] }>(withQuery('/suggestions', query), {
    enabled: isFocused && project !== '',
    staleTime: FRESH_MS,
  })
  const none =
    location === '' && !path.startsWith('/') ? 'Choose a location first, to see what is there.' : 'None was found here.'
  return (
    <Combobox
      {...input}
      options={found.data?.items ?? []}
      emptyText={project ? emptyText(found, none) : 'Choose a project first, to see what is there.'}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
    />
  )
}

export function ProjectPicker(input: TextInputProps): ReactNode {
  const projects = useProjects()
  const options = projects.data?.items.map(({ id, name }) => ({ value: id, hint: name === id ? undefined : name }))
  return <Combobox {...input} options={options ?? []} emptyText={emptyText(projects, "Type a project's id.")} />
}
