import { useEffect, useState } from 'react'
import { useConsole } from '../shell/console-context'
import { dropDraft, readDraft, writeDraft } from './use-draft'
import { useHydrated } from './use-hydrated'

export interface DialogState {
  key: string | undefined
  /** What was typed and left unsent, once the browser can tell. */
  draft: object | undefined
  open: boolean
  /** Closing it drops the draft. */
  toggle(open: boolean): void
}

/** A dialog that opens again by itself if the page was left while its draft, of this name, was unsent. */
export function useDialogState(name: string | undefined): DialogState {
  const { actor } = useConsole()
  const key = name && `plumbline-dialog:${actor.email}:${name}`
  const draft = useHydrated() ? readDraft(key) : undefined
  const [toggled, setToggled] = useState<boolean>()
  if (toggled === undefined && draft) setToggled(true)

  function toggle(open: boolean): void {
    if (!open) dropDraft(key)
    setToggled(open)
  }
  return { key, draft, open: toggled === true, toggle }
}

export interface DraftDialog<Values> extends Pick<DialogState, 'open' | 'toggle'> {
  values: Values
  edit(part: Partial<Values> | ((before: Values) => Partial<Values>)): void
  /** For when the values have been sent, and the page is about to change. */
  forget(): void
}

/** A dialog together with its values, which outlast a reload and a sign-in. */
export function useDraftDialog<Values extends object>(name: string, initial: Values): DraftDialog<Values> {
  const { key, draft, open, toggle } = useDialogState(name)
  const [typed, setTyped] = useState<object>()
  if (!typed && draft) setTyped(draft)

  useEffect(() => typed && writeDraft(key, typed), [key, typed])

  function edit(part: Parameters<DraftDialog<Values>['edit']>[0]): void {
    setTyped((before) => ({ ...before, ...(typeof part === 'function' ? part({ ...initial, ...before }) : part) }))
  }
  return { values: { ...initial, ...typed }, edit, open, toggle, forget: () => dropDraft(key) }
}
