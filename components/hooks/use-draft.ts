import { createContext, use, useState } from 'react'
import { withStorage } from './with-storage'

/** Where the form inside it keeps what is typed, for as long as the tab is open. */
export const DraftKey = createContext<string | undefined>(undefined)

export function readDraft(key: string | undefined): object | undefined {
  return key
    ? withStorage(
        'sessionStorage',
        (storage) => (JSON.parse(storage.getItem(key) ?? 'null') as object | null) ?? undefined,
      )
    : undefined
}

export function dropDraft(key: string | undefined): void {
  if (key) withStorage('sessionStorage', (storage) => storage.removeItem(key))
}

export function writeDraft(key: string | undefined, values: object): void {
  // First, so that an older draft can't come back if this one doesn't fit.
  dropDraft(key)
  if (key) withStorage('sessionStorage', (storage) => storage.setItem(key, JSON.stringify(values)))
}

/** A form's values, and the way to change some. Under a `DraftKey`, they outlast a reload and a sign-in. */
export function useDraft<Values extends object>(initial: Values): [Values, (part: Partial<Values>) => void] {
  const key = use(DraftKey)
  const [values, setValues] = useState<Values>(() => ({ ...initial, ...readDraft(key) }))
  function edit(part: Partial<Values>): void {
    const edited = { ...values, ...part }
    setValues(edited)
    writeDraft(key, edited)
  }
  return [values, edit]
}
