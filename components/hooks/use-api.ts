import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query'
import { textAt } from '@/lib/common/paths'
import type { Json } from '@/lib/common/json'

async function read<Answer>(path: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(`/api/v1${path}`, { signal })
  if (response.ok && response.headers.get('content-type')?.startsWith('text/')) return (await response.text()) as Answer
  const body = (await response.json().catch(() => null)) as Json
  if (!response.ok) throw new Error(textAt(body, 'error.message') ?? `The server answered ${response.status}.`)
  return body as Answer
}

/** Reads `/api/v1` + `path` as the signed-in user. An error's message is the API's. */
export function useApi<Answer>(
  path: string,
  options?: Omit<UseQueryOptions<Answer>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Answer> {
  return useQuery({ queryKey: ['api', path], queryFn: ({ signal }) => read<Answer>(path, signal), ...options })
}

export function useProjects(): UseQueryResult<{ items: { id: string; name: string }[] }> {
  return useApi('/projects', { staleTime: 60_000 })
}
