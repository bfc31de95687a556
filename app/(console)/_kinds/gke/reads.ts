import { cache } from 'react'
import { attempt } from '@/app/_lib/attempt'
import { requireSession } from '@/app/_lib/session'
import { getClusterOverview, listClusterOperations } from '@/lib/services/clusters'

/** The header and the panels share each read. */
export const overviewOf = cache(async (id: string) => {
  const { runtime, actor } = await requireSession()
  return attempt(getClusterOverview(runtime, actor, id))
})

export const operationsOf = cache(async (id: string) => {
  const { runtime, actor } = await requireSession()
  return attempt(listClusterOperations(runtime, actor, id))
})
