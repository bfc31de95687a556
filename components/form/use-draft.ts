import { useEffect, useRef, useState, type Dispatch, type SetStateAction } from 'react'
import { isObject, sameJson, type Json } from '@/lib/common/json'
import { numberAt, objectAt } from '@/lib/common/paths'
import type { Draft } from './model/draft'

const PREFIX = 'plumbline-draft:'
const KEPT_MS = 24 * 3_600_000
const PARTS = ['address', 'edits', 'picks', 'timeouts']

/** Storage may be switched off or full. The form then works, without outlasting a reload. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}

function read(key: string): Draft | undefined {
  const saved = withStorage((storage) => JSON.parse(storage.getItem(key) ?? 'null') as Json)
  const draft = objectAt(saved, 'draft')
  const isRecent = Date.now() - (numberAt(saved, 'at') ?? 0) < KEPT_MS
  return draft && isRecent && PARTS.every((part) => isObject(draft[part])) ? (draft as unknown as Draft) : undefined
}

function dropOldDrafts(storage: Storage): void {
  for (const key of Object.keys(storage)) if (key.startsWith(PREFIX) && !read(key)) storage.removeItem(key)
}

interface KeptDraft {
  draft: Draft
  setDraft: Dispatch<SetStateAction<Draft>>
  /** Whether the form opened with what was typed earlier. */
  wasRestored: boolean
  startOver(): void
  /** Stops keeping it, once it has been applied. */
  forget(): void
}

/** A form's state, kept in the browser for a day so that it outlasts a reload and a new sign-in. For the browser only. */
export function useDraft(name: string, fresh: Draft): KeptDraft {
  const key = PREFIX + name
  const [restored, setRestored] = useState(() => read(key))
  const [draft, setDraft] = useState(restored ?? fresh)
  const isApplied = useRef(false)
  const isFresh = sameJson(draft, fresh)

  useEffect(() => void withStorage(dropOldDrafts), [])
  useEffect(() => {
    if (isApplied.current) return
    withStorage((storage) =>
      isFresh ? storage.removeItem(key) : storage.setItem(key, JSON.stringify({ at: Date.now(), draft })),
    )
  }, [key, draft, isFresh])

  return {
    draft,
    setDraft,
    wasRestored: restored !== undefined,
    startOver() {
      setRestored(undefined)
      setDraft(fresh)
    },
    forget() {
      isApplied.current = true
      withStorage((storage) => storage.removeItem(key))
    },
  }
}
