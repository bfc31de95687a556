import { useSearchParams } from 'next/navigation'
import { useState } from 'react'

export interface ChangeFilter {
  q: string
  /** An action, or `harmful`. Empty: all changes. */
  show: string
}

/** With `inUrl`, the filter outlasts a reload and goes along with the link. A form's URL is its own. */
export function useChangeFilter(inUrl: boolean): [ChangeFilter, (part: Partial<ChangeFilter>) => void] {
  const parameters = useSearchParams()
  const given = (name: keyof ChangeFilter): string => (inUrl && parameters.get(name)) || ''
  const [filter, setFilter] = useState<ChangeFilter>({ q: given('q'), show: given('show') })

  function edit(part: Partial<ChangeFilter>): void {
    const edited = { ...filter, ...part }
    setFilter(edited)
    if (!inUrl) return
    const url = new URL(location.href)
    url.search = new URLSearchParams(Object.entries(edited).filter(([, value]) => value !== '')).toString()
    history.replaceState(null, '', url)
  }
  return [filter, edit]
}
