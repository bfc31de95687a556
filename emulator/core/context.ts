import type { Status } from './errors'
import type { Project } from './project'

/** One project at one instant: what a route, a task and a seed all work in. */
export interface Context {
  project: Project
  /** Milliseconds since the epoch. In a task it is the time at which the task was due. */
  now: number
  /** How long a step takes: the emulator's `operationMs` if that is set, else `usualMs`. */
  pace(usualMs: number): number
  /** Runs the task `delayMs` after `now`. `data` must be plain JSON. */
  schedule<Data>(task: Task<Data>, delayMs: number, data: Data): void
  /** The same instant in another project, named by id or number. */
  inProject(idOrNumber: string): Context
  /** For reading; to change one, go through `inProject`. */
  allProjects(): Project[]
}

/** What arranged faults have decided for the operation that a call starts. */
export interface OperationFate {
  durationMs: number
  /** The operation ends with this error. `code` is Compute's spelling, `status` every other API's. */
  failure?: { code: string; status: Status; message: string }
  /** The work is done, but reading the operation answers 404. */
  vanishes: boolean
}

export interface Call<Params = Record<string, string>> extends Context {
  params: Params
  query: URLSearchParams
  /** The parsed JSON, not yet checked; `{}` if none was sent. */
  body: unknown
  header(name: string): string | undefined
  /** Runs the tasks that are due, so that an operation of no duration is done in its first answer. */
  settle(): void
  /** Call once for each operation, after the request has been found valid. */
  operationFate(usualMs: number): OperationFate
  /** Zones that a list over several locations must report as missing. */
  unreachableZones(): string[]
  /** In the call's own project, unless given another's id. */
  isPermitted(permission: string, project?: string): boolean
  /** Tells the request log that this write was recognised as a repeat and did nothing. */
  markRepeated(): void
  /** Resolves once `isDone` holds, after `limitMs`, or when the caller hangs up. `dueAt` is when it is expected to. */
  waitFor(isDone: () => boolean, dueAt: number, limitMs: number): Promise<void>
}

/** Work for later. Only its name and data are stored, so it survives a restart. */
export interface Task<Data> {
  name: string
  run: (context: Context, data: Data) => void
}
