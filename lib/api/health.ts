import { AppError } from '@/lib/common/errors'
import type { Runtime } from '@/lib/runtime'

export function databaseAway(): AppError {
  return new AppError('unavailable', 'The database does not answer.')
}

/** Ready means that the database answers. Google is not asked: history can be read while it is down. */
export async function health({ store, stopping }: Runtime): Promise<Response> {
  if (stopping.aborted) throw new AppError('unavailable', 'The console is stopping.')
  if (!(await store.isReady())) throw databaseAway()
  return Response.json({ status: 'ready' })
}
