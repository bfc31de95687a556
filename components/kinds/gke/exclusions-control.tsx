'use client'

import type { ReactNode } from 'react'
import { isObject, type JsonObject } from '@/lib/common/json'
import { textAt, withValue } from '@/lib/common/paths'
import { EXCLUSION_SCOPES, scopeOf } from '@/lib/resources/cluster/fields/maintenance'
import { Entries, useRows } from '../../form/controls/entries'
import { FIELD_GRID } from '../../form/controls/field-input'
import { InstantControl } from '../../form/controls/instant'
import type { ControlProps } from '../../form/controls/props'
import { FormField } from '../../ui/form-field'
import { Input, Select } from '../../ui/input'

interface Row {
  name: string
  window: JsonObject
}

const SCOPE = 'maintenanceExclusionOptions.scope'

/** A map can't hold a name twice, so a repeat gets a number: nothing typed is lost, and the preview shows it. */
function distinctName(rows: readonly Row[], index: number): string {
  const name = rows[index]?.name ?? ''
  const earlier = rows.slice(0, index).filter((row) => row.name === name).length
  return name && earlier > 0 ? `${name}-${earlier + 1}` : name
}

export function ExclusionsControl({ value, onChange }: ControlProps): ReactNode {
  const [rows, setRows] = useRows<Row>(value, onChange, {
    toRows: (given) =>
      Object.entries(isObject(given) ? given : {}).map(([name, window]) => ({
        name,
        window: isObject(window) ? window : {},
      })),
    toValue(all) {
      const filled = all.filter(({ name, window }) => name !== '' || Object.keys(window).length > 0)
      return filled.length > 0
        ? Object.fromEntries(filled.map((row, index) => [distinctName(filled, index), row.window]))
        : undefined
    },
  })
  return (
    <Entries<Row> rows={rows} onChange={setRows} blank={{ name: '', window: {} }} noun="exclusion">
      {({ name, window }, change, index) => {
        const instant = (key: string): ReactNode => (
          <InstantControl
            value={window[key]}
            onChange={(time) => change({ name, window: withValue(window, key, time) })}
          />
        )
        const isOpenEnded = textAt(window, 'maintenanceExclusionOptions.endTimeBehavior') !== undefined
        return (
          <div
            role="group"
            aria-label={`exclusion ${index + 1}`}
            className="@container min-w-0 flex-1 rounded-md border bg-canvas p-3"
          >
            <div className={FIELD_GRID}>
              <FormField label="Exclusion name" required>
                <Input
                  value={name}
                  placeholder="year-end"
                  onChange={({ target }) => change({ name: target.value, window })}
                />
              </FormField>
              <FormField label="Scope">
                <Select
                  value={scopeOf(window)}
                  onChange={({ target }) => change({ name, window: withValue(window, SCOPE, target.value) })}
                >
                  {EXCLUSION_SCOPES.map((scope) => (
                    <option key={scope.value} value={scope.value}>
                      {scope.label}
                    </option>
                  ))}
                </Select>
              </FormField>
              <FormField label="From" required>
                {instant('startTime')}
              </FormField>
              <FormField label="Until" required={!isOpenEnded}>
                {isOpenEnded ? <Input readOnly value="The version's end of support" /> : instant('endTime')}
              </FormField>
            </div>
          </div>
        )
      }}
    </Entries>
  )
}
