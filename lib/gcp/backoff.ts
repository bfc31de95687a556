export interface Backoff {
  firstMs: number
  longestMs: number
}

/** Doubles with each failure, counted from 1. Jitter keeps calls that failed together from returning together. */
export function backoffMs({ firstMs, longestMs }: Backoff, failures: number): number {
  const ceiling = Math.min(longestMs, firstMs * 2 ** (failures - 1))
  return Math.round(ceiling * (0.5 + Math.random() / 2))
}
