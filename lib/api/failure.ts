import { randomUUID } from 'node:crypto'
import { AppError, isAppError } from '@/lib/common/errors'
import type { Logger } from '@/lib/common/log'

/** An unforeseen error's message may hold anything, so the caller gets only a reference to the log. */
export function failureOf(error: unknown, log: Logger): AppError {
  if (isAppError(error)) return error
  const reference = randomUUID().slice(0, 8)
  log.error({ err: error, reference }, 'A request failed')
  return new AppError('internal', `Something went wrong on the server. Its log has the details under ${reference}.`)
}

export function failureResponse({ code, message, problems, status }: AppError): Response {
  const headers = code === 'unauthenticated' ? { 'www-authenticate': 'Bearer' } : undefined
  return Response.json({ error: { code, message }, problems }, { status, headers })
}
