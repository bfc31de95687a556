import type { ReactNode } from 'react'
import { FormSection } from './form-section'
import { followsPreset, withPreset } from './model/draft'
import type { ResourceForm } from './use-resource-form'

export function Presets({ form: { subject, view, update } }: { form: ResourceForm }): ReactNode {
  return (
    <FormSection label="Start from">
      <div className="col-span-full grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-2">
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
