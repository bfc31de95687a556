import type { Json } from './json'

/** A spreadsheet runs text that starts like a formula, even after blanks, so such text gets an apostrophe first. */
function csvCell(value: Json | undefined): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value)
  const text = typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value)
  const safe = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) ? `'${text}` : text
  return safe && `"${safe.replaceAll('"', '""')}"`
}

export function csvOf(rows: readonly (Json | undefined)[][]): string {
  // Without the byte order mark, Excel takes UTF-8 for the system's own encoding.
  return `\uFEFF${rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('')}`
}
