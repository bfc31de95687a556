import type { ReactNode } from 'react'
import { isObject, type Json, type JsonObject } from '@/lib/common/json'
import type { Field } from '@/lib/resources/model/field'
import { Time } from '../ui/time'

function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-muted italic">{children}</span>
}

/** A scalar as the form shows it. */
export function scalarInWords(value: string | number | boolean, field?: Field): string {
  const control = field?.control
  if (typeof value === 'boolean')
    return value !== (control?.type === 'toggle' && control.inverted === true) ? 'On' : 'Off'
  if (control?.type === 'number' && control.unit) return `${value} ${control.unit}`
  const options = control?.type === 'choice' || control?.type === 'choices' ? control.options : []
  return options.find((option) => option.value === String(value))?.label ?? String(value)
}

function Entries({ object, columns = [] }: { object: JsonObject; columns?: readonly Field[] }): ReactNode {
  return Object.entries(object).map(([key, item]) => {
    const column = columns.find(({ path }) => path === key)
    return (
      <span key={key} className="block">
        <span className="text-muted">{column?.label ?? key}: </span>
        <span className={isObject(item) ? 'block pl-3' : undefined}>
          <Value value={item} field={column} />
        </span>
      </span>
    )
  })
}

/** Any value of a spec, in the words of its field where that is declared. Unset, empty, off and 0 all read differently. */
export function Value({ value, field }: { value: Json | undefined; field?: Field }): ReactNode {
  if (value == null) return <Absent>Not set</Absent>
  if (value === '') return <Absent>Empty</Absent>
  if (field?.inWords) return field.inWords(value)
  if (typeof value !== 'object') {
    if (typeof value === 'string' && field?.control.type === 'instant' && Date.parse(value)) return <Time at={value} />
    return scalarInWords(value, field)
  }
  if (!Array.isArray(value)) {
    if (Object.keys(value).length > 0) return <Entries object={value} />
    return field?.group ? 'On' : <Absent>Empty</Absent>
  }
  if (value.length === 0) return <Absent>None</Absent>
  const columns = field && 'columns' in field.control ? field.control.columns : undefined
  return value.map((item, index) =>
    isObject(item) ? (
      <span key={index} className="my-1 block border-l-2 pl-2">
        <Entries object={item} columns={columns} />
      </span>
    ) : (
      <span key={index}>
        {index > 0 && ', '}
        <Value value={item} field={field} />
      </span>
    ),
  )
}
