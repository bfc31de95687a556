'use client'

import type { ReactNode } from 'react'
import type { ControlProps } from '@/components/form/controls/props'
import { textOf } from '@/components/form/controls/text-of'
import { typeOf } from '@/lib/resources/resource-policy/types'
import { HolderChecklist } from './holder-checklist'

export function AttachmentsControl({ value, onChange, form }: ControlProps): ReactNode {
  const type = typeOf(form.spec)?.attaches?.to
  const chosen = Array.isArray(value) ? value.map(textOf) : []
  const change = (next: string[]): void =>
    onChange(next.length > 0 || form.mode === 'edit' ? next.toSorted() : undefined)
  return type && <HolderChecklist place={form.place} type={type} chosen={chosen} onChange={change} />
}
