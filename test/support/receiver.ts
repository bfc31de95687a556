import { text } from 'node:stream/consumers'
import { serveOnLoopback } from './loopback'

/** A webhook receiver on loopback. It gives the `answers` in turn, then 204. */
export async function startReceiver(answers: { status: number; headers?: object }[] = []) {
  const received = []
  const server = await serveOnLoopback(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await text(request) })
    const { status, headers } = answers.shift() ?? { status: 204 }
    response.writeHead(status, { ...headers }).end()
  })
  return { ...server, received }
}
