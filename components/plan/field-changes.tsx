import type { ReactNode } from 'react'
import { isObject, sameJson, type Json } from '@/lib/common/json'
import type { FieldChange } from '@/lib/common/plan'
import { counted } from '@/lib/common/words'
import type { Field } from '@/lib/resources/model/field'
import { findKind, refFromId } from '@/lib/resources/registry'
import { shortForm } from '@/lib/resources/model/short-form'
import { Value } from '../resource/value'
import { DisruptionBadge } from './badges'

interface Pair {
  before: Json | undefined
  after: Json | undefined
  field?: Field
}

function BeforeAndAfter({ before, after, field }: Pair): ReactNode {
  return (
    <>
      <span className="text-muted">
        <Value value={before ?? field?.serverDefault} field={field} />
      </span>
      {' → '}
      <span className="font-medium">
        <Value value={after ?? field?.serverDefault} field={field} />
      </span>
    </>
  )
}

function Entry({ sign, children }: { sign: 'Added' | 'Removed'; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-1.5">
      <span aria-hidden className={`w-2.5 shrink-0 font-mono ${sign === 'Added' ? 'text-ok' : 'text-danger'}`}>
        {sign === 'Added' ? '+' : '−'}
      </span>
      <span className="sr-only">{sign} </span>
      <div className={sign === 'Added' ? 'font-medium' : 'text-muted'}>{children}</div>
    </div>
  )
}

/** A list's items, or a map's entries, each as a collection of one. */
function partsOf(value: Json | undefined): Json[] {
  if (Array.isArray(value)) return value.map((item) => [item])
  return isObject(value) ? Object.entries(value).map((entry) => Object.fromEntries([entry])) : []
}

/** Of a list or map, only the entries that differ. */
function Difference({ before, after, field }: Pair): ReactNode {
  const [from, to] = [partsOf(before), partsOf(after)]
  const missingFrom = (others: Json[]) => (part: Json) => !others.some((other) => sameJson(other, part))
  const [removed, added] = [from.filter(missingFrom(to)), to.filter(missingFrom(from))]
  if (removed.length + added.length === 0) return <BeforeAndAfter before={before} after={after} field={field} />
  const kept = to.length - added.length
  return (
    <>
      {[...removed, ...added].map((part, index) => (
        <Entry key={index} sign={index < removed.length ? 'Removed' : 'Added'}>
          <Value value={part} field={field} />
        </Entry>
      ))}
      {kept > 0 && <div className="pl-4 text-xs text-muted">{counted(kept, 'other')} unchanged</div>}
    </>
  )
}

interface FieldChangesProps {
  /** The resource's id. */
  id: string
  fields: readonly Pick<FieldChange, 'path' | 'label' | 'before' | 'after' | 'replaces' | 'disruption'>[]
  /** Nothing was there before, so only the new values are shown. */
  isNew?: boolean
}

export function FieldChanges({ id, fields, isNew }: FieldChangesProps): ReactNode {
  const ref = refFromId(id)
  const declared = (ref && findKind(ref.kind)?.fields) ?? []
  return (
    <table aria-label="Changed fields" className="w-full table-fixed text-left">
      <tbody>
        {fields.map(({ path, label, before, after, replaces, disruption }) => {
          const field = declared.find((candidate) => candidate.path === path)
          const short = (value: Json): Json => (ref ? shortForm(value, field, ref) : value)
          return (
            <tr key={path} className="border-t align-top wrap-anywhere first:border-t-0">
              <th scope="row" title={path} className="w-2/5 py-1.5 pr-3 font-normal text-muted">
                {label}
              </th>
              <td className="py-1.5">
                {isNew ? (
                  <Value value={short(after)} field={field} />
                ) : (
                  <Difference before={short(before)} after={short(after)} field={field} />
                )}
                <div className="mt-1 empty:hidden">
                  <DisruptionBadge disruption={disruption} replaces={replaces} />
                </div>
              </td>
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
