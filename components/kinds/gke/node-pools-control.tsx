'use client'

import clsx from 'clsx'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/common/json'
import { isWithin, valueAt } from '@/lib/common/paths'
import type { Field } from '@/lib/resources/model/field'
import { sections } from '@/lib/resources/node-pool/fields'
import { Entries } from '../../form/controls/entries'
import { cellsOf, FIELD_GRID, FieldInput, isNarrow, rowsOf } from '../../form/controls/field-input'
import type { ControlProps } from '../../form/controls/props'
import { withTyped } from '../../form/model/patch'
import { Disclosure } from '../../ui/disclosure'

/** What most pools set. The rest is folded away by section. */
const isMain = ({ path }: Field): boolean =>
  ['name', 'nodeCount', 'config.machineType'].includes(path) || isWithin(path, 'autoscaling')

const FIRST = ['name', 'config.machineType']

interface PoolProps {
  list: ControlProps
  columns: readonly Field[]
  pool: JsonObject
  index: number
  onChange(pool: JsonObject): void
}

function PoolEntry({ list, columns, pool, index, onChange }: PoolProps): ReactNode {
  const cells = cellsOf(columns, pool, list)
  const pathOf = (cell: Field): string => `${list.path}[${index}].${cell.path}`
  const issuesOf = (cell: Field): ControlProps['issues'] =>
    list.issues.filter((issue) => isWithin(issue.path, pathOf(cell)))
  const input = (cell: Field): ReactNode => (
    <FieldInput
      key={cell.path}
      field={cell}
      path={pathOf(cell)}
      value={valueAt(pool, cell.path) ?? undefined}
      onChange={(value) => onChange(withTyped(columns, {}, pool, cell.path, value))}
      issues={issuesOf(cell)}
      form={list.form}
      className={FIRST.includes(cell.path) || isNarrow(cell) ? undefined : 'col-span-full'}
    />
  )
  const main = cells.filter(isMain).sort((a, b) => Number(FIRST.includes(b.path)) - Number(FIRST.includes(a.path)))
  return (
    <div
      role="group"
      aria-label={`pool ${index + 1}`}
      className="@container min-w-0 flex-1 rounded-md border bg-canvas p-3"
    >
      <div className={clsx(FIELD_GRID, 'mb-2')}>{main.map(input)}</div>
      {Object.entries(sections).map(([key, { label }]) => {
        const inside = cells.filter((cell) => !isMain(cell) && (cell.section ?? 'size') === key)
        const set = inside.filter((cell) => valueAt(pool, cell.path) !== undefined).length
        return (
          <Disclosure
            key={key}
            startsOpen={set > 0}
            forcedOpen={inside.some((cell) => issuesOf(cell).length > 0)}
            summary={
              <>
                {key === 'size' ? 'Zones, version and name prefix' : label}
                {set > 0 && <span className="text-xs text-muted">{set} set</span>}
              </>
            }
          >
            <div className={clsx(FIELD_GRID, 'pt-1 pb-3 pl-5')}>{inside.map(input)}</div>
          </Disclosure>
        )
      })}
    </div>
  )
}

/** The pools of a new cluster, each with every field of a pool's own form. */
export function NodePoolsControl(props: ControlProps): ReactNode {
  const { control } = props.field
  const columns = ('columns' in control && control.columns) || []
  return (
    <Entries<JsonObject> rows={rowsOf(props)} onChange={props.onChange} blank={{ nodeCount: 1 }} noun="pool">
      {(pool, change, index) => (
        <PoolEntry list={props} columns={columns} pool={pool} index={index} onChange={change} />
      )}
    </Entries>
  )
}
