import { distance } from 'fastest-levenshtein'

const plain = (name: string): string => name.slice(0, 100).toLowerCase().replaceAll('_', '')

/** ` Did you mean x?` for the nearest known name, or nothing when there is none. */
export function didYouMean(given: string, known: readonly string[]): string {
  const wanted = plain(given)
  const cost = (name: string): number => distance(wanted, plain(name)) - (plain(name).startsWith(wanted) ? 100 : 0)
  const [nearest] = known.map((name) => ({ name, cost: cost(name) })).sort((a, b) => a.cost - b.cost)
  return nearest ? ` Did you mean ${nearest.name}?` : ''
}
