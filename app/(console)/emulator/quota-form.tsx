'use client'

import { useState, type ReactNode } from 'react'
import { Picker, ProjectPicker } from '@/components/form/controls/picker'
import { Combobox } from '@/components/ui/combobox'
import { FormField } from '@/components/ui/form-field'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { setQuotaAction } from './actions'
import { ControlForm } from './control-form'

/** The emulator knows more, and lists them all when it refuses one. */
const USUAL_METRICS = ['CPUS', 'N2_CPUS', 'N2D_CPUS', 'C2_CPUS', 'C3_CPUS', 'M3_CPUS'].map((value) => ({ value }))

export function QuotaForm({ project: chosen = '' }: { project?: string }): ReactNode {
  const [typed, setTyped] = useState({ project: chosen, region: 'us-central1', metric: 'N2_CPUS', limit: '0' })
  const { project, region, metric, limit } = typed
  const set =
    (key: keyof typeof typed) =>
    (text: string): void =>
      setTyped({ ...typed, [key]: text.trim() })
  return (
    <ControlForm
      action="Set the limit"
      missing={!project ? 'Choose a project first.' : !/^\d+$/.test(limit) && 'Give the limit as a whole number.'}
      send={() => setQuotaAction({ ...typed, limit: Number(limit) })}
      onDone={() => <Notice tone="ok" role="status" title={`${project} may use ${limit} ${metric} in ${region}`} />}
    >
      <FormField label="Project">
        <ProjectPicker value={project} onChange={set('project')} />
      </FormField>
      <FormField label="Region">
        <Picker kind="NodeTemplate" path="/location" place={{ project }} value={region} onChange={set('region')} />
      </FormField>
      <FormField label="Metric">
        <Combobox options={USUAL_METRICS} value={metric} onChange={set('metric')} />
      </FormField>
      <FormField label="Limit" help="100000 is as good as none.">
        <Input inputMode="numeric" value={limit} onChange={({ target }) => set('limit')(target.value)} />
      </FormField>
    </ControlForm>
  )
}
