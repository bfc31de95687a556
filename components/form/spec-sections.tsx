'use client'

import clsx from 'clsx'
import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { sameJson } from '@/lib/common/json'
import { valueAt } from '@/lib/common/paths'
import type { Field } from '@/lib/resources/model/field'
import { FormField } from '../ui/form-field'
import { RadioCards } from '../ui/radio-cards'
import { ChangeHint, lockedReason } from './change-hint'
import { FieldInput, isNarrow, messagesOf } from './controls/field-input'
import { isSwitch } from './controls/scalars'
import { focusField } from './focus-field'
import { FormSection } from './form-section'
import { keyOf, pick } from './model/draft'
import { sectionsOf, type Entry, type Section } from './model/layout'
import type { Choice } from './model/view'
import type { ResourceForm } from './use-resource-form'

function SpecField({ form, field, isHalf }: { form: ResourceForm; field: Field; isHalf: boolean }): ReactNode {
  const { scope, change } = form
  const { path } = field
  const [value, live] = [valueAt(scope.spec, path), valueAt(scope.live, path)]
  const isEdit = scope.mode === 'edit'
  const isChanged = !sameJson(value, live)
  const locked = isEdit && !isChanged ? lockedReason(field) : undefined
  // A switch can't be emptied, so this is its way back to "not set".
  const canUndo = isChanged && (isEdit || (isSwitch(field) && !field.group))

  // The button goes with the edit, and the focus must not go with it.
  function undo(): void {
    flushSync(() => scope.set(path, live))
    focusField(path)
  }

  const aside = (
    <>
      {isEdit && (
        <ChangeHint
          field={field}
          live={scope.live}
          previewed={change?.fields.find((changed) => changed.path === path)}
        />
      )}
      {canUndo && (
        <button
          type="button"
          aria-description={field.label}
          onClick={undo}
          className="ml-auto inline-flex items-center gap-1 rounded text-xs text-accent hover:underline"
        >
          <Undo2 className="size-3" />
          {isEdit ? 'Undo edit' : 'Leave unset'}
        </button>
      )}
    </>
  )
  return (
    <fieldset
      role="none"
      disabled={locked !== undefined}
      title={locked}
      className={clsx('min-w-0', !isHalf && 'col-span-full')}
    >
      <FieldInput
        field={field}
        path={path}
        value={value}
        onChange={(next) => scope.set(path, next)}
        issues={form.issuesAt(path)}
        form={scope}
        aside={aside}
      />
    </fieldset>
  )
}

function ChoiceField({
  form,
  choice: { alternatives, options, picked },
}: {
  form: ResourceForm
  choice: Choice
}): ReactNode {
  const { label, help, required } = alternatives
  const cards = options.map(({ path, label, hint }) => ({ value: path, label, hint }))
  return (
    <div data-anchor={keyOf(alternatives)} className="col-span-full">
      <FormField
        group
        label={label}
        help={help}
        required={required}
        {...messagesOf(form.issuesAt(keyOf(alternatives)))}
      >
        <RadioCards
          options={required ? cards : [...cards, { value: '', label: 'Not set' }]}
          value={picked}
          onChange={(path) => form.update((draft) => pick(form.subject, draft, alternatives, path))}
        />
      </FormField>
    </div>
  )
}

function anchorOf({ field, choice }: Entry): string {
  return field ? field.path : keyOf(choice.alternatives)
}

/** Narrow fields that follow each other, like a minimum and a maximum, stand side by side. */
function sharesRow(entries: readonly Entry[], index: number): boolean {
  const [before, self, after] = [-1, 0, 1]
    .map((step) => entries[index + step]?.field)
    .map((field) => field && isNarrow(field))
  return Boolean(self && (before || after))
}

export type FormSectionState = Section & { id: string; attention: 'problem' | 'edit' | undefined }

export function sectionStates({ subject: { kind, mode }, draft, view, issues }: ResourceForm): FormSectionState[] {
  const isEdited = ({ field }: Entry): boolean => {
    const edit = field && valueAt(draft.edits, field.path)
    return edit !== undefined && (mode === 'edit' || !sameJson(edit, valueAt(kind.starter, field?.path ?? '')))
  }
  const hasProblem = (entry: Entry): boolean =>
    issues.some(({ anchor, severity }) => severity === 'problem' && anchor === anchorOf(entry))
  return sectionsOf(kind, view).map((section) => ({
    ...section,
    id: `section-${section.key}`,
    attention: section.entries.some(hasProblem) ? 'problem' : section.entries.some(isEdited) ? 'edit' : undefined,
  }))
}

export function SpecSections({ form }: { form: ResourceForm }): ReactNode {
  return sectionStates(form).map(({ key, entries, ...section }) => (
    <FormSection key={key} {...section}>
      {entries.map((entry, index) =>
        entry.field ? (
          <SpecField key={anchorOf(entry)} form={form} field={entry.field} isHalf={sharesRow(entries, index)} />
        ) : (
          <ChoiceField key={`choice ${anchorOf(entry)}`} form={form} choice={entry.choice} />
        ),
      )}
    </FormSection>
  ))
}
