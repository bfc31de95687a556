import type { ReactNode } from 'react'
import { Table, Td, Th, Tr } from './table'

export interface DataColumn<Item> {
  label: string
  className?: string
  cell(item: Item): ReactNode
}

interface DataTableProps<Item> {
  label: string
  items: readonly Item[]
  keyOf(item: Item): string | number
  columns: readonly DataColumn<Item>[]
  /** A row's buttons. */
  actions?(item: Item): ReactNode
}

/** A table of a few columns. On a phone each row is a labelled list, so that no value or button is out of sight. */
export function DataTable<Item>({ label, items, keyOf, columns, actions }: DataTableProps<Item>): ReactNode {
  const head = (
    <>
      {columns.map((column) => (
        <Th key={column.label}>{column.label}</Th>
      ))}
      {actions && (
        <Th>
          <span className="sr-only">Actions</span>
        </Th>
      )}
    </>
  )
  return (
    <Table label={label} head={head} className="table-stacked">
      {items.map((item) => (
        <Tr key={keyOf(item)}>
          {columns.map((column, index) => (
            <Td key={column.label} data-label={index > 0 ? column.label : undefined} className={column.className}>
              <div className="min-w-0">{column.cell(item)}</div>
            </Td>
          ))}
          {actions && (
            <Td>
              <div className="flex gap-1 sm:justify-end">{actions(item)}</div>
            </Td>
          )}
        </Tr>
      ))}
    </Table>
  )
}
