import { createHash } from 'node:crypto'

export const DEMO_PROJECTS = ['acme-prod', 'acme-staging', 'acme-data'] as const

export interface ScheduledTask {
  name: string
  dueAt: number
  data: unknown
}

/** Plain JSON throughout: it is written to the state file as it stands. */
export interface Project {
  id: string
  number: string
  createdAt: number
  slices: Record<string, unknown>
  /** Earliest first. */
  tasks: ScheduledTask[]
}

export function isProjectId(text: string): boolean {
  return /^([a-z0-9][-a-z0-9.]{0,62}:)?[a-z][-a-z0-9]{0,28}[a-z0-9]$/.test(text)
}

/** Twelve digits that follow from the id, so that they survive a reset. */
export function projectNumber(id: string): string {
  return String(100_000_000_000 + (createHash('sha256').update(id).digest().readUIntBE(0, 6) % 900_000_000_000))
}

/**
 * Declares an API's share of each project's state and returns its accessor. Change the value in place, from writing
 * routes and tasks only. `constructor` is a valid resource name, so key records by a path, never by a bare name.
 */
export function defineSlice<State>(name: string, initial: (project: Project) => State): (project: Project) => State {
  return (project) => (project.slices[name] ??= initial(project)) as State
}
