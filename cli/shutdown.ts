import { messageOf } from '@/lib/common/errors'

/** Runs are journalled, so cutting a slow stop short loses nothing. */
const PATIENCE_MS = 8_000

/** On SIGTERM or Ctrl-C, stops and exits. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let isStopping = false
  const giveUp = (reason: string): never => {
    process.stderr.write(`Plumbline did not stop cleanly: ${reason}\n`)
    process.exit(1)
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => {
      // Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
      if (isStopping) return
      isStopping = true
      setTimeout(giveUp, PATIENCE_MS, `it took more than ${PATIENCE_MS / 1000} s.`)
      stop().then(
        () => process.exit(0),
        (error: unknown) => giveUp(messageOf(error)),
      )
    })
  }
}
