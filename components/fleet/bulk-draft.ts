import { usePathname } from 'next/navigation'
import type { JsonObject } from '@/lib/common/json'
import type { Way } from './bulk-edit-field'

/** A bulk edit that has been begun. It holds the selection too, without which its dialog could not come back. */
export interface BulkDraft {
  ids: string[]
  rows: { path: string; way: Way }[]
  spec: JsonObject
}

export function useBulkDraftName(): string {
  return `bulk edit ${usePathname()}`
}
