import { useRouter } from 'next/navigation'
import { useEffect, useState } from 'react'
import { hasEnded, type Run } from '@/lib/common/run'

const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 5000

/** Follows a run until it ends. Each event is the whole run, so nothing is missed while the server is away. */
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
      source = new EventSource(`/api/v1/runs/${encodeURIComponent(id)}/events`)
      source.onmessage = (event: MessageEvent<string>) => {
        const run = JSON.parse(event.data) as Run
        retryMs = FIRST_RETRY_MS
        setStreamed(run)
        setConnected(true)
        if (!hasEnded(run.status)) return
        source.close()
        router.refresh()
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
  }, [id, wasOver, router])

  return wasOver ? { run: initial, isConnected: true } : { run: streamed ?? initial, isConnected }
}
