const HEARTBEAT_MS = 5_000

export interface EventSource {
  /** Opens the events. They must end when the signal is aborted. */
  open(signal: AbortSignal): AsyncIterable<unknown> | Promise<AsyncIterable<unknown>>
  /** Asked whenever the reader's access changes, and at each heartbeat, because tokens and sessions also expire. */
  isStillAllowed(): Promise<boolean>
  /** Returns the way to stop listening. */
  onAccessChange(recheck: () => void): () => void
  onError(error: unknown): void
}

/** Server-sent events. The first is awaited before answering, so that a refusal is an ordinary JSON failure. */
export async function eventStream(source: EventSource, ending: AbortController): Promise<Response> {
  const events = (await source.open(ending.signal))[Symbol.asyncIterator]()
  const first = await events.next()
  const { readable, writable } = new TransformStream<string, Uint8Array>({
    transform: (text, stream) => stream.enqueue(Buffer.from(text)),
  })
  const writer = writable.getWriter()
  const end = (): void => ending.abort()
  // Waiting for the write holds the source back while the reader is slow.
  const send = (text: string): Promise<void> => writer.write(text).catch(end)
  // The comment line keeps proxies from closing a silent connection.
  const recheck = (): void => void source.isStillAllowed().then((isAllowed) => (isAllowed ? send(':\n\n') : end()), end)
  const heartbeat = setInterval(recheck, HEARTBEAT_MS)
  const stopListening = source.onAccessChange(recheck)

  async function forward(): Promise<void> {
    for (let next = first; !next.done && !ending.signal.aborted; next = await events.next()) {
      await send(`data: ${JSON.stringify(next.value)}\n\n`)
    }
    await events.return?.()
  }

  writer.closed.catch(end)
  void forward()
    .catch((error: unknown) => ending.signal.aborted || source.onError(error))
    .finally(() => {
      clearInterval(heartbeat)
      stopListening()
      end()
      writer.close().catch(end)
    })
  const headers = {
    'content-type': 'text/event-stream',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  }
  return new Response(readable, { headers })
}
