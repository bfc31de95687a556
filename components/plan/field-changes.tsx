import type { ReactNode } from 'react'
import type { FieldChange } from '@/lib/common/plan'
import { FieldTable } from './field-table'
import { wordedFields } from './worded-plan'

interface FieldChangesProps {
  /** The resource's id. */
  id: string
  fields: readonly FieldChange[]
  /** Nothing was there before, so only the new values are shown. */
  isNew?: boolean
}

/** For server components: in the browser it would bring every kind's code along. */
export function FieldChanges({ id, fields, isNew }: FieldChangesProps): ReactNode {
  return <FieldTable fields={wordedFields(id, fields, isNew)} />
}
