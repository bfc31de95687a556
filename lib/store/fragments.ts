import { arrayContained, sql, type Column, type SQL } from 'drizzle-orm'

/** Rows whose list of projects holds none but these. */
export function onlyAbout(projects: Column, within: readonly string[]): SQL {
  // Drizzle refuses an empty list, and no project has an empty id.
  return arrayContained(projects, ['', ...within])
}

/** By the database's clock, so that replicas' clocks needn't agree. */
export function inMs(ms: number): SQL {
  return sql`now() + ${Math.round(ms)}::integer * interval '1 millisecond'`
}
