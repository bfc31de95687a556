import type { LoggedRequest } from '@/emulator/control/schemas'
import { stableJson } from '@/lib/common/json'

const MAY_DIFFER = new Set(['requestId', 'fingerprint', 'labelFingerprint', 'etag', 'resourceVersion'])

/** Equal for a previewed call and the same call as Google received it. */
export function signature({
  method,
  path,
  query,
  body,
}: Pick<LoggedRequest, 'method' | 'path' | 'query' | 'body'>): string {
  const fixed = JSON.stringify({ query, body: body ?? {} }, (key, value) => (MAY_DIFFER.has(key) ? undefined : value))
  return `${method} ${decodeURIComponent(path)} ${stableJson(JSON.parse(fixed))}`
}
