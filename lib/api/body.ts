import { AppError, messageOf } from '@/lib/common/errors'
import { MAX_DEPTH, MAX_REQUEST_BYTES, MAX_REQUEST_MIB, TOO_DEEP } from '@/lib/common/limits'

/** The request's JSON, within the limits. No body at all counts as `{}`. */
export async function readJson(request: Request): Promise<unknown> {
  const bytes = await readBytes(request)
  if (bytes.length === 0) return {}
  if (nestsTooDeep(bytes)) throw new AppError('invalid', TOO_DEEP, [{ message: TOO_DEEP }])
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (error) {
    throw new AppError('bad_request', `The request's body is not JSON in UTF-8: ${messageOf(error)}`)
  }
}

async function readBytes(request: Request): Promise<Buffer> {
  if (Number(request.headers.get('content-length')) > MAX_REQUEST_BYTES) throw tooLarge()
  const reader = request.body?.getReader()
  const chunks: Uint8Array[] = []
  for (let size = 0; reader;) {
    const { done, value } = await reader.read().catch(() => {
      throw new AppError('bad_request', 'The request was cut off before its end.')
    })
    if (done) break
    size += value.length
    if (size > MAX_REQUEST_BYTES) {
      void discard(reader)
      throw tooLarge()
    }
    chunks.push(value)
  }
  return Buffer.concat(chunks)
}

/** Cancelling the stream would cut the connection, and the sender would never read the refusal. */
async function discard(reader: ReadableStreamDefaultReader): Promise<void> {
  try {
    while (!(await reader.read()).done);
  } catch {
    // The sender has stopped.
  }
}

function tooLarge(): AppError {
  return new AppError(
    'too_large',
    `The request is larger than the limit of ${MAX_REQUEST_MIB} MiB. Split it into several.`,
  )
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}')

/** Counts brackets before parsing, so that no recursive code ever meets a deep value. */
function nestsTooDeep(json: Buffer): boolean {
  let depth = 0
  let inString = false
  for (let index = 0; index < json.length; index++) {
    const byte = json[index]
    if (byte === QUOTE) inString = !inString
    else if (inString) index += byte === BACKSLASH ? 1 : 0
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > MAX_DEPTH) return true
  }
  return false
}
