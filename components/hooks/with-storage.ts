/** The browser's storage may be switched off or full. A form then works, without outlasting a reload. */
export function withStorage<Result>(
  area: 'localStorage' | 'sessionStorage',
  work: (storage: Storage) => Result,
): Result | undefined {
  try {
    return work(window[area])
  } catch {
    return undefined
  }
}
