import type { Context } from './api'

/** Work for later. Only its name and data are stored, so it survives a restart. */
export interface Task<Data> {
  name: string
  run: (context: Context, data: Data) => void
}

/** List the result in the API's `tasks`. A task that schedules itself needs its type written out. */
export function defineTask<Data>(name: string, run: Task<Data>['run']): Task<Data> {
  return { name, run }
}
