import { arrayContained, type Column, type SQL } from 'drizzle-orm'

/** Rows whose list of projects holds none but these. */
export function onlyAbout(projects: Column, within: readonly string[]): SQL {
  // Drizzle refuses an empty list, and no project has an empty id.
  return arrayContained(projects, ['', ...within])
}
