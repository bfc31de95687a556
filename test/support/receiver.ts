import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** A webhook receiver on loopback. It gives the `answers` in turn, then 204. */
export async function startReceiver(answers: { status: number; headers?: object }[] = []) {
  const received = []
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await text(request) })
    const { status, headers } = answers.shift() ?? { status: 204 }
    response.writeHead(status, { ...headers }).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, received, close: () => server.close() }
}
