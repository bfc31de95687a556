import { distance } from 'fastest-levenshtein'
import { didYouMean } from '@/lib/resources/model/nearest'

/** "Did you mean", but only for a likely slip: a file may well name things that Plumbline has never heard of. */
export function ifMisspelt(name: string, known: readonly string[]): string {
  return name.length > 100
    ? ''
    : didYouMean(
        name,
        known.filter((other) => Math.abs(other.length - name.length) <= 2 && distance(name, other) <= 2),
      )
}
