import type { ReactNode } from 'react'
import type { PlanDefaults } from '@/lib/common/plan'
import { Picker, ProjectPicker } from '../form/controls/picker'
import { FormField } from '../ui/form-field'
import { Panel } from '../ui/panel'

export function DefaultsPanel({
  defaults,
  onChange,
}: {
  defaults: Required<PlanDefaults>
  onChange(defaults: Required<PlanDefaults>): void
}): ReactNode {
  const input = (key: keyof PlanDefaults): { value: string; onChange(text: string): void } => ({
    value: defaults[key],
    onChange: (text) => onChange({ ...defaults, [key]: text }),
  })
  const place = { project: defaults.project }
  return (
    <Panel title="Defaults" description="For resources whose files don't say where they are.">
      <div className="grid gap-4 sm:grid-cols-3">
        <FormField label="Project">
          <ProjectPicker {...input('project')} />
        </FormField>
        <FormField label="Region">
          <Picker {...input('region')} kind="NodeTemplate" path="/location" place={place} />
        </FormField>
        <FormField label="Zone">
          <Picker {...input('zone')} kind="NodeGroup" path="/location" place={place} />
        </FormField>
      </div>
    </Panel>
  )
}
