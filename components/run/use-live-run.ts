import { useRouter } from 'next/navigation'
import { useEffect, useState } from 'react'
import { hasEnded, type Run } from '@/lib/common/run'
import { runAfter, runDeltasPath, type RunEvent } from '@/lib/common/run-events'

const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 5000

/** Follows a run until it ends. Each connection starts with the whole run, so nothing is missed while the server is away. */
export function useLiveRun(initial: Run): { run: Run; isConnected: boolean } {
  const router = useRouter()
  const [streamed, setStreamed] = useState<Run>()
  const [isConnected, setConnected] = useState(true)
  const { id } = initial
  const wasOver = hasEnded(initial.status)

  useEffect(() => {
    if (wasOver) return
    let source: EventSource
    let timer: ReturnType<typeof setTimeout>
    let retryMs = FIRST_RETRY_MS

    function connect(): void {
      let run: Run | undefined
      source = new EventSource(`/api/v1${runDeltasPath(id)}`)
      source.onmessage = (event: MessageEvent<string>) => {
        run = runAfter(run, JSON.parse(event.data) as RunEvent)
        retryMs = FIRST_RETRY_MS
        setStreamed(run)
        setConnected(true)
        if (hasEnded(run.status)) source.close()
      }
      // The browser gives up for good on an error status, which a proxy sends during a restart.
      source.onerror = () => {
        source.close()
        setConnected(false)
        timer = setTimeout(connect, retryMs)
        retryMs = Math.min(retryMs * 2, LAST_RETRY_MS)
      }
    }

    connect()
    return () => {
      source.close()
      clearTimeout(timer)
    }
  }, [id, wasOver])

  // The outcome is drawn first. What only the server knows, such as the way to revert, follows.
  const hasJustEnded = !wasOver && streamed !== undefined && hasEnded(streamed.status)
  useEffect(() => {
    if (hasJustEnded) router.refresh()
  }, [hasJustEnded, router])

  return wasOver ? { run: initial, isConnected: true } : { run: streamed ?? initial, isConnected }
}
