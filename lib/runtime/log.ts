import { pino, stdTimeFunctions, type DestinationStream } from 'pino'
import type { Logger } from '@/lib/common/log'
import type { Settings } from '@/lib/settings'

const HIDDEN = '[hidden]'
const SECRET_KEYS = ['authorization', 'cookie', 'password', 'secret', 'token', 'accessToken', 'refreshToken']
/** Hiding a shorter value would garble ordinary words. */
const SHORTEST_HIDDEN = 12

/** One JSON object a line, with no secret in it. Log an error as `{ err }`. */
export function createLogger(settings: Settings, destination: DestinationStream = process.stderr): Logger {
  const secrets = [
    settings.secret,
    settings.adminToken,
    settings.localToken,
    settings.accessToken,
    settings.databaseUrl,
    settings.team.oidc?.clientSecret,
  ]
    .filter((secret): secret is string => secret !== undefined && secret.length >= SHORTEST_HIDDEN)
    .map((secret) => JSON.stringify(secret).slice(1, -1))
  return pino(
    {
      level: settings.logLevel,
      base: undefined,
      messageKey: 'message',
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: describeError },
      redact: { paths: SECRET_KEYS.flatMap((key) => [key, `*.${key}`]), censor: HIDDEN },
      hooks: { streamWrite: (line) => secrets.reduce((text, secret) => text.replaceAll(secret, HIDDEN), line) },
    },
    destination,
  )
}

/** Only these fields: an HTTP client's error also carries its request, with the credentials. */
function describeError(error: unknown, depth: number = 0): unknown {
  if (!(error instanceof Error)) return error
  // Drizzle puts a failed query's values in its message.
  if ('params' in error && error.cause) return describeError(error.cause, depth)
  const { name, message, stack, code, cause } = error as NodeJS.ErrnoException
  return { name, message, code, stack, cause: depth < 3 ? describeError(cause, depth + 1) : undefined }
}
