import { addTo } from '@/lib/common/group-by'
import { regionOf } from '../model/ref'
import { matchingVms, skipReason, zoneOf, type SkipReason, type Vm } from './targets'
import type { PatchRollout, Targeted } from './types'

export interface ZoneRollout {
  zone: string
  /** Targeted VMs, skipped ones included: Google orders zones and takes percentages by this count. */
  instances: number
  /** The most VMs that may be down at once. */
  budget: number
  /** How many VMs each wave takes down, if none fails and all take equally long. */
  waves: number[]
  /** The wave of the whole rollout, from 0, in which this zone begins. */
  firstWave: number
  vms: { name: string; skipped?: SkipReason }[]
}

export interface RolloutForecast {
  instances: number
  skipped: number
  mode: 'ZONE_BY_ZONE' | 'CONCURRENT_ZONES' | 'ALL_AT_ONCE'
  waves: number
  /** The most VMs down at any moment, over all zones. */
  peak: number
  zones: ZoneRollout[]
}

/** Groups by zone in Google's order: the region with the fewest VMs first, then its zone with the fewest, then by name. */
export function inRolloutOrder<T>(items: readonly T[], zoneOfItem: (item: T) => string): [zone: string, items: T[]][] {
  const zones = new Map<string, T[]>()
  const regionSizes = new Map<string, number>()
  for (const item of items) {
    const zone = zoneOfItem(item)
    addTo(zones, zone, item)
    regionSizes.set(regionOf(zone), (regionSizes.get(regionOf(zone)) ?? 0) + 1)
  }
  const regionSize = (zone: string): number => regionSizes.get(regionOf(zone)) ?? 0
  return [...zones].sort(
    ([a, inA], [b, inB]) =>
      regionSize(a) - regionSize(b) ||
      regionOf(a).localeCompare(regionOf(b), 'en') ||
      inA.length - inB.length ||
      a.localeCompare(b, 'en'),
  )
}

/** The budget is per zone, and a percentage is rounded up. Without a rollout there is none: every VM goes at once. */
export function zoneBudget(rollout: PatchRollout | undefined, targeted: number): number {
  const { fixed, percent } = rollout?.disruptionBudget ?? {}
  return fixed ?? Math.ceil(((percent ?? 100) * targeted) / 100)
}

function splitIntoWaves(count: number, budget: number): number[] {
  if (budget === 0) return []
  return Array.from({ length: Math.ceil(count / budget) }, (_, wave) => Math.min(budget, count - wave * budget))
}

/** How a job that started now would move through a project's VMs. */
export function forecastRollout(
  { instanceFilter, patchConfig, rollout }: Targeted,
  vms: readonly Vm[],
): RolloutForecast {
  const targeted = matchingVms(instanceFilter, vms)
  const mode = !rollout ? 'ALL_AT_ONCE' : rollout.mode === 'ZONE_BY_ZONE' ? 'ZONE_BY_ZONE' : 'CONCURRENT_ZONES'
  const downInWave: number[] = []
  const zones = inRolloutOrder(targeted, zoneOf).map(([zone, members]): ZoneRollout => {
    const listed = members
      .map((vm) => {
        const skipped = skipReason(vm, patchConfig)
        return { name: vm.name ?? '', ...(skipped && { skipped }) }
      })
      .sort((a, b) => a.name.localeCompare(b.name, 'en'))
    const budget = zoneBudget(rollout, members.length)
    const waves = splitIntoWaves(listed.filter((vm) => !vm.skipped).length, budget)
    const firstWave = mode === 'ZONE_BY_ZONE' ? downInWave.length : 0
    waves.forEach((size, wave) => (downInWave[firstWave + wave] = (downInWave[firstWave + wave] ?? 0) + size))
    return { zone, instances: members.length, budget, waves, firstWave, vms: listed }
  })
  return {
    instances: targeted.length,
    skipped: zones.flatMap((zone) => zone.vms).filter((vm) => vm.skipped).length,
    mode,
    waves: downInWave.length,
    peak: Math.max(0, ...downInWave),
    zones,
  }
}
