import { closest, distance } from 'fastest-levenshtein'

/** A sentence to append to a message, or nothing when no name is near. */
export function didYouMean(name: string, known: string[], edits: number = Math.max(2, name.length / 2)): string {
  if (known.length === 0 || known.length > 2000 || name.length > 100) return ''
  const nearest = closest(name, known)
  return distance(name, nearest) <= edits ? ` Did you mean ${nearest}?` : ''
}
