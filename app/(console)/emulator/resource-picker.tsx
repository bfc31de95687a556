import { useState, type ReactNode } from 'react'
import { useApi } from '@/components/hooks/use-api'
import { useDebounced } from '@/components/hooks/use-debounced'
import { Combobox } from '@/components/ui/combobox'
import { kindInWords } from '@/lib/common/plan-summary'
import { withQuery } from '@/lib/common/routes'
import type { Ref } from '@/lib/resources/model/ref'

interface ResourcePickerProps {
  among: { project?: string; kind?: string }
  /** A resource's id, or what is typed to find one. */
  value: string
  onChange(value: string): void
}

export function ResourcePicker({ among, value, onChange }: ResourcePickerProps): ReactNode {
  const [isFocused, setFocused] = useState(false)
  const q = useDebounced(value.includes('/') ? '' : value, 200)
  const found = useApi<{ items: Ref[] }>(withQuery('/resources', { ...among, q }), { enabled: isFocused })
  const options = found.data?.items.map(({ id, name, kind, project, parent }) => ({
    value: id,
    label: name,
    hint: `${kindInWords(kind)} in ${parent ?? project}`,
  }))
  return (
    <Combobox
      placeholder="Find one by name"
      value={value}
      onChange={onChange}
      onFocus={() => setFocused(true)}
      options={options ?? []}
      emptyText={found.error?.message ?? (found.isPending ? 'Loading…' : 'None was found.')}
    />
  )
}
