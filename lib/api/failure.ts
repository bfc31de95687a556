import { randomUUID } from 'node:crypto'
import { AppError, isAppError, type ErrorCode } from '@/lib/common/errors'
import type { Logger } from '@/lib/common/log'

const HEADERS: Partial<Record<ErrorCode, Record<string, string>>> = {
  unauthenticated: { 'www-authenticate': 'Bearer' },
  rate_limited: { 'retry-after': '60' },
}

/** An unforeseen error's message may hold anything, so the caller gets only a reference to the log. */
export function failureOf(error: unknown, log: Logger): AppError {
  if (isAppError(error)) return error
  const reference = randomUUID().slice(0, 8)
  log.error({ err: error, reference }, 'A request failed')
  return new AppError('internal', `Something went wrong on the server. Its log has the details under ${reference}.`)
}

export function failureResponse({ code, message, problems, status }: AppError): Response {
  const headers = HEADERS[code]
  return Response.json({ error: { code, message }, problems }, { status, headers })
}
