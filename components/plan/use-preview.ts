import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { fromWire, toWire, type Failure } from '@/lib/common/outcome'
import type { PlanRequest } from '@/lib/common/plan'
import { reaching } from '../hooks/use-action'
import { useDebounced } from '../hooks/use-debounced'
import { useConsole } from '../shell/console-context'
import type { WordedPlan } from './worded-plan'

const TYPING_PAUSE_MS = 300

export interface Preview {
  /** The latest answer: at most one of the two. */
  plan?: WordedPlan
  failure?: Failure
  /** The request that it answers. */
  request?: PlanRequest
  /** Whether that answer is to the request as it is now. Only then may the plan be applied. */
  isCurrent: boolean
  refresh(): void
}

/** Plans a request on the server, and again whenever it changes. */
export function usePreview(request: PlanRequest): Preview {
  const { actions } = useConsole()
  const latest = toWire(request)
  const settled = useDebounced(latest, TYPING_PAUSE_MS)
  const { data, isFetching, refetch } = useQuery({
    queryKey: ['preview', settled],
    queryFn: async () => ({
      asked: settled,
      outcome: await reaching(actions.preview(settled).then(fromWire)),
    }),
    placeholderData: keepPreviousData,
    // A plan is never reused, and never swapped for another while someone reads it.
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    structuralSharing: false,
  })
  return {
    plan: data?.outcome.value,
    failure: data?.outcome.failure,
    request: data && fromWire(data.asked),
    isCurrent: data?.asked === latest && !isFetching,
    refresh: () => void refetch(),
  }
}
