'use client'

import { useState, type ReactNode } from 'react'
import type { JsonObject } from '@/lib/common/json'
import { numberAt, withValue } from '@/lib/common/paths'
import { counted } from '@/lib/common/words'
import { totalNodes } from '@/lib/resources/gke/groups'
import { limitsOf } from '@/lib/resources/node-pool/describe'
import type { PoolOverview } from '@/lib/services/clusters'
import { PlanDialog } from '../../plan/plan-dialog'
import { FormField } from '../../ui/form-field'
import { Input } from '../../ui/input'

/** Sets a pool's size, or its limits while the autoscaler decides the size. `compact`: for a table's row. */
export function ResizePoolDialog({ pool, compact }: { pool: PoolOverview; compact?: boolean }): ReactNode {
  const limits = limitsOf(pool.spec)
  const inputs = limits
    ? limits.paths.map((path, index) => ({ path, label: `${index === 0 ? 'Minimum' : 'Maximum'} ${limits.unit}` }))
    : [{ path: 'nodeCount', label: 'Nodes per zone' }]
  const present = inputs.map(({ path }) => String(numberAt(pool.spec, path) ?? 0))
  const [edited, setEdited] = useState<string[]>()
  const typed = edited ?? present
  const spec = inputs.reduce<JsonObject>((all, { path }, index) => withValue(all, path, typed[index]), {})
  const size = `It has ${counted(totalNodes(pool.groups), 'node')} in ${counted(pool.groups.length, 'zone')} now.`
  return (
    <PlanDialog
      title={`Resize ${pool.name}`}
      description={limits ? `${size} The autoscaler sets the size, within these limits.` : size}
      button={{ children: 'Resize', ...(compact && { size: 'sm', 'aria-label': `Resize ${pool.name}` }) }}
      request={{ resources: [{ id: pool.id, spec }] }}
      incompleteReason={
        typed.every((text, index) => text.trim() === present[index]) ? 'Type another number first.' : undefined
      }
      paths={inputs.map(({ path }) => `spec.${path}`)}
    >
      {(problemsAt) =>
        inputs.map(({ path, label }, index) => (
          <FormField key={path} label={label} problems={problemsAt(`spec.${path}`)}>
            <Input
              inputMode="numeric"
              value={typed[index]}
              onChange={({ target }) => setEdited(typed.with(index, target.value))}
            />
          </FormField>
        ))
      }
    </PlanDialog>
  )
}
