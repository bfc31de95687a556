import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'

/** Below what a system hands out by itself, to connections and for port 0: from 32768 on Linux, 49152 elsewhere. */
const [LOWEST, HIGHEST] = [20_000, 32_767]

async function isFree(port) {
  const server = createServer().listen(port, '127.0.0.1')
  try {
    await once(server, 'listening')
  } catch (error) {
    if (error.code === 'EADDRINUSE') return false
    throw error
  }
  await once(server.close(), 'close')
  return true
}

/** The first of `count` free ports in a row, for a server that binds them later, or again after a stop. */
export async function sparePort(count = 1) {
  for (;;) {
    const first = randomInt(LOWEST, HIGHEST - count)
    const free = await Promise.all(Array.from({ length: count }, (_, offset) => isFree(first + offset)))
    if (free.every(Boolean)) return first
  }
}
