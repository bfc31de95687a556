/**
 * A controller that aborts when any of the signals does; abort it when its work is over. Not `AbortSignal.any`: on
 * Node 20 a long-lived signal keeps every signal that was made from it.
 */
export function endingWith(...signals: AbortSignal[]): AbortController {
  const ending = new AbortController()
  const end = (): void => ending.abort()
  signals.forEach((signal) => signal.addEventListener('abort', end))
  ending.signal.addEventListener('abort', () => signals.forEach((signal) => signal.removeEventListener('abort', end)))
  if (signals.some((signal) => signal.aborted)) end()
  return ending
}
