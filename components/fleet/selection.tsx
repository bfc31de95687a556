'use client'

import { createContext, use, useState, type ReactNode } from 'react'
import { Checkbox } from '../ui/input'

interface Selection {
  ids: ReadonlySet<string>
  set(ids: readonly string[], isSelected: boolean): void
}

const SelectionContext = createContext<Selection>({ ids: new Set(), set() {} })

export function useSelection(): Selection {
  return use(SelectionContext)
}

/** The chosen rows of a list. They stay chosen through searches and from page to page. */
export function SelectionProvider({ children }: { children: ReactNode }): ReactNode {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set())
  function set(changed: readonly string[], isSelected: boolean): void {
    const named = new Set(changed)
    setIds((before) => new Set(isSelected ? [...before, ...named] : [...before].filter((id) => !named.has(id))))
  }
  return <SelectionContext value={{ ids, set }}>{children}</SelectionContext>
}

export function SelectRows({ ids, label }: { ids: string[]; label: string }): ReactNode {
  const selection = useSelection()
  const count = ids.filter((id) => selection.ids.has(id)).length
  return (
    <Checkbox
      aria-label={label}
      className="align-middle"
      checked={count > 0 && count === ids.length}
      ref={(box) => void (box && (box.indeterminate = count > 0 && count < ids.length))}
      onChange={({ target }) => selection.set(ids, target.checked)}
    />
  )
}
