'use client'

import { Plus, X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { sameJson, type Json } from '@/lib/common/json'
import { Button } from '../../ui/button'

interface Codec<Row> {
  toRows(value: Json | undefined): Row[]
  toValue(rows: Row[]): Json | undefined
}

/** Rows for a value. They outlast what the value can't hold (a blank row, their order) until it is changed from outside. */
export function useRows<Row>(
  value: Json | undefined,
  onChange: (value: Json | undefined) => void,
  codec: Codec<Row>,
): [Row[], (rows: Row[]) => void] {
  const [typed, setTyped] = useState<Row[]>()
  const rows = typed && sameJson(codec.toValue(typed), codec.toValue(codec.toRows(value))) ? typed : codec.toRows(value)
  function setRows(next: Row[]): void {
    setTyped(next)
    if (!sameJson(codec.toValue(next), codec.toValue(rows))) onChange(codec.toValue(next))
  }
  return [rows, setRows]
}

interface EntriesProps<Row> {
  rows: readonly Row[]
  onChange(rows: Row[]): void
  blank: Row
  /** Completes "Add …" and "Remove … 2". */
  noun: string
  children(row: Row, change: (row: Row) => void, index: number): ReactNode
}

/** Repeatable rows, with the focus following as they come and go. */
export function Entries<Row>({ rows, onChange, blank, noun, children }: EntriesProps<Row>): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const addButton = useRef<HTMLButtonElement>(null)

  function add(): void {
    flushSync(() => onChange([...rows, blank]))
    list.current?.children[rows.length]?.querySelector<HTMLElement>('input, select, textarea, button')?.focus()
  }

  function remove(index: number): void {
    onChange(rows.toSpliced(index, 1))
    addButton.current?.focus()
  }

  return (
    <div ref={list} className="flex flex-col gap-2">
      {rows.map((row, index) => (
        <div key={index} className="flex items-start gap-1.5">
          {children(row, (changed) => onChange(rows.with(index, changed)), index)}
          <Button variant="ghost" size="icon" aria-label={`Remove ${noun} ${index + 1}`} onClick={() => remove(index)}>
            <X />
          </Button>
        </div>
      ))}
      <Button ref={addButton} size="sm" className="max-w-full self-start" onClick={add}>
        <Plus className="size-3.5" />
        <span className="truncate">Add {noun}</span>
      </Button>
    </div>
  )
}
