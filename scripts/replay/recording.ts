import { parse } from 'yaml'
import { z } from 'zod'
import { messageOf } from '@/lib/common/errors'
import { isObject, type JsonObject } from '@/lib/common/json'

/** One recorded call and Google's answer to it. */
export interface Exchange {
  method: string
  url: string
  body?: JsonObject
  status: number
  /** Unset where the recorder blanked it. */
  answer?: JsonObject
}

const cassette = z.object({
  interactions: z.array(
    z.object({
      request: z.object({ method: z.string(), url: z.url(), body: z.string() }),
      response: z.object({ code: z.number(), body: z.string() }),
    }),
  ),
})

const BLANKED_ANSWER = 'fake error message'
const LOGGED_CALL = /^([A-Z]+) (https:\/\/\S+)[ \t]*\n([^]*?)^(\d{3}) [A-Z].*$([^]*)/m

/** Reads a go-vcr cassette (YAML), or a log of HTTP messages between `---` lines. */
export function readRecording(text: string): Exchange[] {
  const lines = text.replace(/\r\n?/g, '\n')
  const exchanges = /^interactions:/m.test(lines) ? readCassette(lines) : readLog(lines)
  if (exchanges.length === 0) throw new Error('It holds no calls.')
  return exchanges
}

function readCassette(text: string): Exchange[] {
  const read = cassette.safeParse(parse(text))
  if (!read.success) throw new Error(z.prettifyError(read.error))
  return read.data.interactions.map(({ request: { method, url, body }, response }, index) => ({
    method,
    url,
    body: readBody(body, index),
    status: response.code,
    answer: response.body === BLANKED_ANSWER ? undefined : readBody(response.body, index),
  }))
}

function readLog(text: string): Exchange[] {
  const calls = text.split(/^---[ \t]*$/m).map((call) => call.trim())
  return calls.filter(Boolean).map((call, index) => {
    const found = LOGGED_CALL.exec(call)
    if (found?.index !== 0) throw new Error(`Call ${index + 1} needs a line "METHOD URL" first, and a status line.`)
    const [, method = '', url = '', request = '', status, response = ''] = found
    const afterHeaders = (message: string): JsonObject | undefined =>
      readBody(message.replace(/^\s*([\w-]+:.*(\n|$))*/, ''), index)
    return { method, url, body: afterHeaders(request), status: Number(status), answer: afterHeaders(response) ?? {} }
  })
}

function readBody(text: string, index: number): JsonObject | undefined {
  if (text.trim() === '') return undefined
  try {
    const body: unknown = JSON.parse(text)
    if (isObject(body)) return body
    throw new Error('it is another kind of value')
  } catch (error) {
    throw new Error(`A body in call ${index + 1} is not a JSON object: ${messageOf(error)}`, { cause: error })
  }
}
