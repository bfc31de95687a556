'use client'

import { useEffect, useMemo, useRef, useState, type FormEvent, type ReactNode } from 'react'
import { sameJson, stableJson, type JsonObject } from '@/lib/common/json'
import { fromWire, type Wire } from '@/lib/common/outcome'
import type { Prefill } from '@/lib/common/routes'
import { kindNamed } from '@/lib/resources/registry'
import { useHydrated } from '../hooks/use-hydrated'
import { useConsole } from '../shell/console-context'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { Card } from '../ui/panel'
import { SkeletonRows } from '../ui/skeleton'
import { keepDraft, readDraft } from './draft-storage'
import { focusIssue, FormPreview } from './form-preview'
import { FormSection } from './form-section'
import { AddressSection, TimeoutsSection } from './manifest-sections'
import { asShown, followsPreset, withPreset, type Draft, type Subject } from './model/draft'
import { SectionLinks } from './section-links'
import { SpecSections } from './spec-sections'
import { useResourceForm, type ResourceForm as Form } from './use-resource-form'

export interface FormStart extends Prefill {
  kind: string
  /** The resource's spec, for an edit. `spec` then holds the edits to open with. */
  live?: JsonObject
}

function Presets({ form: { subject, view, update } }: { form: Form }): ReactNode {
  return (
    <FormSection label="Start from">
      <div className="col-span-full grid grid-cols-[repeat(auto-fill,minmax(12rem,1fr))] gap-2">
        {subject.kind.presets?.map((preset) => (
          <button
            key={preset.label}
            type="button"
            aria-pressed={followsPreset(subject, view.spec, preset)}
            onClick={() => update((before) => withPreset(subject, before, preset))}
            className="flex flex-col rounded-md border border-line-strong px-2.5 py-1.5 text-left hover:bg-sunken aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:ring-1 aria-pressed:ring-accent"
          >
            <span className="font-medium">{preset.label}</span>
            <span className="text-xs text-muted">{preset.hint}</span>
          </button>
        ))}
      </div>
    </FormSection>
  )
}

function open({ kind: name, live, spec, ...given }: FormStart): { subject: Subject; fresh: Draft } {
  const kind = kindNamed(name)
  const address = {
    project: given.project ?? '',
    location: given.location ?? '',
    parent: given.parent ?? '',
    name: given.name ?? '',
  }
  const edits = live ? (spec ?? {}) : asShown(kind, spec ?? kind.starter ?? {}, address)
  return {
    subject: { kind, mode: live ? 'edit' : 'create', live: asShown(kind, live ?? {}, address) },
    fresh: { address, edits, picks: {}, timeouts: {} },
  }
}

function OpenForm({ start, draftName }: { start: FormStart; draftName: string }): ReactNode {
  const { subject, fresh } = useMemo(() => open(start), [start])
  const [restored, setRestored] = useState(() => readDraft(draftName))
  const [draft, setDraft] = useState(restored ?? fresh)
  const form = useResourceForm(subject, draft, setDraft)
  const previewColumn = useRef<HTMLDivElement>(null)
  const isCreate = subject.mode === 'create'

  const typed = sameJson(draft, fresh) ? undefined : draft
  const planId = form.preview.isCurrent ? form.preview.plan?.id : undefined
  useEffect(() => keepDraft(draftName, typed, planId), [draftName, typed, planId])

  function startOver(): void {
    setRestored(undefined)
    setDraft(fresh)
  }

  // Enter never applies: it leads to the first problem, or else to the preview.
  function review(event: FormEvent): void {
    event.preventDefault()
    form.reveal()
    const problem =
      form.preview.isCurrent && form.issues.find(({ severity, anchor }) => severity === 'problem' && anchor)
    if (problem) focusIssue(problem)
    else previewColumn.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus()
  }

  return (
    <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,7fr)_minmax(0,6fr)]">
      <form noValidate aria-label={subject.kind.label} onSubmit={review} className="flex min-w-0 flex-col gap-3">
        {restored && (
          <Notice role="status">
            Your draft was restored.{' '}
            <button type="button" className="link" onClick={startOver}>
              Start over
            </button>
          </Notice>
        )}
        <SectionLinks form={form} />
        <Card className="divide-y">
          {isCreate && <AddressSection form={form} />}
          {isCreate && subject.kind.presets && <Presets form={form} />}
          <SpecSections form={form} />
          <TimeoutsSection form={form} />
        </Card>
        <Button type="submit" className="self-start">
          Review
        </Button>
      </form>
      <div
        ref={previewColumn}
        className="min-w-0 xl:sticky xl:top-4"
        onClickCapture={({ target }) => (target as Element).closest('[data-apply]') && form.reveal()}
      >
        <FormPreview form={form} />
      </div>
    </div>
  )
}

/** The create or edit form of any kind, with its preview beside it. */
export function ResourceForm({ start: wire }: { start: Wire<FormStart> }): ReactNode {
  const start = useMemo(() => fromWire(wire), [wire])
  const { actor } = useConsole()
  const { live, ...opening } = start
  const draftName = stableJson([actor.email, live ? 'edit' : 'create', opening])
  // The draft is in the browser, and what was typed before React took over would be lost.
  return useHydrated() ? <OpenForm key={draftName} start={start} draftName={draftName} /> : <SkeletonRows rows={8} />
}
