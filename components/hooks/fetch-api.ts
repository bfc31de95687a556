import type { Failure, Outcome } from '@/lib/common/outcome'

/** Gets `/api/v1` + `path` as the signed-in user. A proxy's error page becomes a failure like the API's own. */
export async function fetchApi(path: string, signal?: AbortSignal): Promise<Outcome<Response>> {
  const response = await fetch(`/api/v1${path}`, { signal })
  if (response.ok) return { value: response }
  const body = (await response.json().catch(() => null)) as { error?: Failure } | null
  return { failure: body?.error ?? { code: 'unavailable', message: `The server answered ${response.status}.` } }
}
