import type { Json } from '@/lib/common/json'

/** Any value as the text of an input. */
export function textOf(value: Json | undefined): string {
  if (value == null) return ''
  return typeof value === 'object' ? JSON.stringify(value) : String(value)
}

/** A number only where that loses nothing of what was typed. Other text is kept, for the server to read or refuse. */
export function numberFrom(text: string): Json | undefined {
  if (text === '') return undefined
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text
}
