'use client'

import { Pencil, X } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useState, type FormEvent, type ReactNode } from 'react'
import type { Json, JsonObject } from '@/lib/common/json'
import { toWire, type Outcome, type Wire } from '@/lib/common/outcome'
import { valueAt, withValue } from '@/lib/common/paths'
import { routes } from '@/lib/common/routes'
import { counted } from '@/lib/common/words'
import type { Field } from '@/lib/resources/model/field'
import type { Kind } from '@/lib/resources/model/kind'
import type { Ref } from '@/lib/resources/model/ref'
import type { BulkEdit } from '@/lib/services/bulk-edit'
import { ChangeHint, lockedReason } from '../form/change-hint'
import { FieldInput } from '../form/controls/field-input'
import type { FormScope } from '../form/controls/props'
import { isSwitch } from '../form/controls/scalars'
import { sectionOf } from '../form/model/layout'
import { withTyped } from '../form/model/patch'
import { useAction } from '../hooks/use-action'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Dialog, DialogActions } from '../ui/dialog'
import { FailureNotice } from '../ui/failure'
import { FormField } from '../ui/form-field'
import { Select } from '../ui/input'

export type BulkEditAction = (edit: Wire<BulkEdit>) => Promise<Outcome<string>>

const WAYS = { add: "Add to each one's own", set: 'Set for all', clear: 'Clear for all' }
type Way = keyof typeof WAYS

interface Chosen {
  field: Field
  way: Way
}

function waysOf({ control }: Field): Way[] {
  return ['map', 'list', 'rows'].includes(control.type) ? ['add', 'set', 'clear'] : ['set', 'clear']
}

/** A cluster's pools are edited in their own list. */
function isEditable(field: Field): boolean {
  const { control, change } = field
  return control.type !== 'hidden' && !lockedReason(field) && (typeof change === 'function' || change.by !== 'children')
}

function FieldChoice({
  kind,
  except,
  onChoose,
}: {
  kind: Kind
  except: Field[]
  onChoose(field: Field): void
}): ReactNode {
  const fields = kind.fields.filter((field) => isEditable(field) && !except.includes(field))
  return (
    <FormField label={except.length > 0 ? 'Another field to change' : 'Field to change'}>
      <Select value="" onChange={({ target }) => fields.filter(({ path }) => path === target.value).forEach(onChoose)}>
        <option value="">Choose…</option>
        {Object.entries(kind.sections).map(([key, section]) => (
          <optgroup key={key} label={section.label}>
            {fields
              .filter((field) => sectionOf(kind, field) === key)
              .map(({ path, label }) => (
                <option key={path} value={path}>
                  {fields.some((other) => other.label === label && other.path !== path) ? `${label} (${path})` : label}
                </option>
              ))}
          </optgroup>
        ))}
      </Select>
    </FormField>
  )
}

interface BulkEditProps {
  kind: Kind
  refs: Ref[]
  edit: BulkEditAction
  disabledReason?: string
}

export function BulkEditDialog({ kind, refs, edit, disabledReason }: BulkEditProps): ReactNode {
  const router = useRouter()
  const { readOnlyReason } = useConsole()
  const { run, pending, failure, reset } = useAction()
  const [chosen, setChosen] = useState<Chosen[]>([])
  const [spec, setSpec] = useState<JsonObject>({})
  const set = (path: string, value: Json | undefined): void =>
    setSpec((before) => withTyped(kind.fields, {}, before, path, value))
  const { project = '', location, parent } = refs[0] ?? {}
  const form: FormScope = { kind: kind.name, mode: 'edit', place: { project, location, parent }, spec, live: {}, set }
  const blank = chosen.find(({ field, way }) => way !== 'clear' && valueAt(spec, field.path) === undefined)

  function choose(field: Field): void {
    setChosen([...chosen, { field, way: waysOf(field)[0] ?? 'set' }])
    // A switch shows a state from the start, and that is the one to send.
    if (isSwitch(field)) set(field.path, field.group ? {} : (field.serverDefault ?? false))
  }

  function drop(field: Field): void {
    setChosen(chosen.filter((other) => other.field !== field))
    set(field.path, undefined)
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    const pathsTo = (wanted: Way): string[] => chosen.flatMap(({ field, way }) => (way === wanted ? field.path : []))
    const cleared = pathsTo('clear').reduce((edits, path) => withValue(edits, path, null), spec)
    run(
      () => edit(toWire({ ids: refs.map(({ id }) => id), spec: cleared, adding: pathsTo('add') })),
      (id) => router.push(routes.plan(id)),
    )
  }

  const trigger = (
    <Button variant="primary" disabledReason={readOnlyReason ?? disabledReason}>
      <Pencil />
      Edit together
    </Button>
  )
  const title = `Edit ${counted(refs.length, kind.label.toLowerCase(), kind.plural.toLowerCase())}`
  return (
    <Dialog
      wide
      title={title}
      description="Only the fields that you choose change. You get one preview for all of them."
      trigger={trigger}
      onOpenChange={reset}
    >
      <form noValidate onSubmit={submit} className="@container flex flex-col gap-4">
        {chosen.map(({ field, way }) => (
          <div key={field.path} className="flex flex-col gap-3 rounded-lg border p-3">
            <div className="flex items-center gap-2">
              <code className="min-w-0 flex-1 font-mono text-xs wrap-anywhere text-muted">{field.path}</code>
              <Select
                aria-label={`How to change ${field.label}`}
                value={way}
                onChange={({ target }) =>
                  setChosen(chosen.map((one) => (one.field === field ? { field, way: target.value as Way } : one)))
                }
              >
                {waysOf(field).map((option) => (
                  <option key={option} value={option}>
                    {WAYS[option]}
                  </option>
                ))}
              </Select>
              <Button variant="ghost" size="icon" aria-label={`Leave ${field.label} alone`} onClick={() => drop(field)}>
                <X />
              </Button>
            </div>
            {way === 'clear' ? (
              <p>{field.label} goes back to not set.</p>
            ) : (
              <FieldInput
                field={field}
                path={field.path}
                value={valueAt(spec, field.path)}
                onChange={(value) => set(field.path, value)}
                issues={[]}
                form={form}
                aside={<ChangeHint field={field} live={{}} />}
              />
            )}
          </div>
        ))}
        <FieldChoice kind={kind} except={chosen.map(({ field }) => field)} onChoose={choose} />
        {failure && <FailureNotice failure={failure} />}
        <DialogActions>
          <Button
            type="submit"
            variant="primary"
            pending={pending}
            disabledReason={
              chosen.length === 0
                ? 'Choose a field first.'
                : blank && `Give ${blank.field.label} a value, or choose to clear it.`
            }
          >
            Preview
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  )
}
