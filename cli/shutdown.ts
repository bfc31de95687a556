import type { Server } from 'node:http'
import { messageOf } from '@/lib/common/errors'

/** Runs are journalled, so cutting a slow stop short loses nothing. */
const PATIENCE_MS = 8_000
const LAST_REQUESTS_MS = 2_000

/** Takes no new request, and gives those under way a moment to finish. */
export async function drain(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve))
  const sweep = setInterval(() => server.closeIdleConnections(), 20)
  const deadline = setTimeout(() => server.closeAllConnections(), LAST_REQUESTS_MS)
  await closed
  clearInterval(sweep)
  clearTimeout(deadline)
}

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
