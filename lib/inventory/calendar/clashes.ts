import { addTo } from '@/lib/common/group-by'
import type { Routine, Span } from './timetable'

/** Two routines that act on the same VMs, or the same cluster, at the same time. */
export interface Clash {
  routine: Routine
  other: Routine
  vms: string[]
  /** Those of `routine`'s spans that meet one of `other`'s, and the reverse. */
  spans: Span[]
  otherSpans: Span[]
}

/** Those of `spans` that overlap one of `others`. Both are in order. */
export function overlapping(spans: readonly Span[], others: readonly Span[]): Span[] {
  let next = 0
  return spans.filter(({ start, end }) => {
    while ((others[next]?.end ?? Infinity) <= start) next++
    return (others[next]?.start ?? Infinity) < end
  })
}

/** Each routine with those of `others` that share VMs with it, whenever they run. */
export function sharingVms(
  routines: readonly Routine[],
  others: readonly Routine[],
): Pick<Clash, 'routine' | 'other' | 'vms'>[] {
  const byVm = new Map<string, Routine[]>()
  for (const other of others) for (const vm of other.vms) addTo(byVm, vm, other)
  return routines.flatMap((routine) => {
    const shared = new Map<Routine, string[]>()
    for (const vm of routine.vms) for (const other of byVm.get(vm) ?? []) addTo(shared, other, vm)
    shared.delete(routine)
    return [...shared].map(([other, vms]) => ({ routine, other, vms }))
  })
}

export function inTime(pairs: readonly Pick<Clash, 'routine' | 'other' | 'vms'>[]): Clash[] {
  return pairs.flatMap((pair) => {
    const [mine, theirs] = [pair.routine.spans, pair.other.spans]
    const spans = overlapping(mine, theirs)
    return spans.length > 0 ? { ...pair, spans, otherSpans: overlapping(theirs, mine) } : []
  })
}

export function clashesBetween(routines: readonly Routine[], others: readonly Routine[]): Clash[] {
  return inTime(sharingVms(routines, others))
}
