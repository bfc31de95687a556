'use client'

import type { ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useConsole } from '@/components/shell/console-context'
import { FormField } from '@/components/ui/form-field'
import { Select } from '@/components/ui/input'
import { setLatencyAction } from './actions'

const USUAL_MS = [0, 50, 250, 1000, 3000]

export function LatencySelect({ ms }: { ms: number }): ReactNode {
  const { readOnlyReason } = useConsole()
  const { run, failure } = useAction()
  return (
    <FormField
      label="Delay before every answer"
      help={readOnlyReason ?? 'In every project.'}
      problems={failure && [failure.message]}
      className="max-w-64"
    >
      <Select
        disabled={readOnlyReason !== undefined}
        value={ms}
        onChange={({ target: { value } }) => run(() => setLatencyAction(Number(value)))}
      >
        {[...new Set([...USUAL_MS, ms])].map((option) => (
          <option key={option} value={option}>
            {option === 0 ? 'None' : `${option} ms`}
          </option>
        ))}
      </Select>
    </FormField>
  )
}
