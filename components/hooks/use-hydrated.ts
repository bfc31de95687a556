import { useSyncExternalStore } from 'react'

const neverChanges = () => (): void => {}

/** False while the server renders and the browser takes that over; from then on, true. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  )
}
