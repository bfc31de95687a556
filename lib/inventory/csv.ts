import type { Json } from '@/lib/common/json'
import { valueAt } from '@/lib/common/paths'
import type { Kind } from '@/lib/resources/model/kind'
import { childPaths } from './drift/specs'
import type { Tracked } from './site'

/** A spreadsheet runs text that starts like a formula, even after blanks, so such text gets an apostrophe first. */
export function csvCell(value: Json | undefined): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value)
  const text = typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value)
  const safe = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) ? `'${text}` : text
  return safe && `"${safe.replaceAll('"', '""')}"`
}

/** For one kind, also a column for each of its declared fields that any of the resources sets. */
export function toCsv(resources: readonly Tracked[], kind: Kind | undefined): string {
  const inside = kind ? childPaths(kind) : []
  const paths = (kind?.fields ?? [])
    .filter(
      ({ path, group }) =>
        !group && !inside.includes(path) && resources.some(({ spec }) => valueAt(spec, path) !== undefined),
    )
    .map(({ path }) => path)
  const columns = ['kind', 'project', 'location', 'name', 'status', 'id'] as const
  const rows = resources.map((resource) => [
    ...columns.map((column) => resource[column]),
    resource.drift.map(({ path }) => path).join(' '),
    ...paths.map((path) => valueAt(resource.spec, path)),
  ])
  // Without the byte order mark, Excel takes UTF-8 for the system's own encoding.
  return `\uFEFF${[[...columns, 'drift', ...paths], ...rows].map((row) => `${row.map(csvCell).join(',')}\r\n`).join('')}`
}
