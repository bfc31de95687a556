import { arrayContained, sql, type Column, type SQL, type SQLWrapper } from 'drizzle-orm'
import { GENERATED_ID, occursByChance } from '@/lib/common/search'

/** Rows whose list of projects holds none but these. */
export function onlyAbout(projects: Column, within: readonly string[]): SQL {
  // Drizzle refuses an empty list, and no project has an empty id.
  return arrayContained(projects, ['', ...within])
}

/** `containsWord` in any letter case. Unlike `like`, it gives no character a meaning. */
export function contains(text: SQLWrapper, part: string): SQL {
  const isIn = (lowered: SQL): SQL => sql`strpos(${lowered}, lower(${part.replaceAll('\0', '\uFFFD')}::text)) > 0`
  const found = isIn(sql`lower(${text})`)
  if (!occursByChance(part)) return found
  return sql`(${found} and ${isIn(sql`regexp_replace(lower(${text}), ${GENERATED_ID.source}, ' ', 'g')`)})`
}

/** A column of JSON text as JSON. PostgreSQL refuses NUL and half a surrogate pair there, so those become U+FFFD. */
export function parsed(column: Column): SQL {
  return sql`regexp_replace(${column}, ${String.raw`(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)`}, ${'\\1\uFFFD'}, 'g')::json`
}

/** By the database's clock, so that replicas' clocks needn't agree. */
export function inMs(ms: number): SQL {
  return sql`now() + ${Math.round(ms)}::integer * interval '1 millisecond'`
}
