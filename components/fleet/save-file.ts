import type { Outcome } from '@/lib/common/outcome'
import { MINUTE } from '@/lib/common/time'
import { fetchApi } from '../hooks/fetch-api'

/** Saves what `/api/v1` + `path` answers. A plain link would save a refusal as if it were the file. */
export async function saveFile(path: string): Promise<Outcome<void>> {
  const { value: response, failure } = await fetchApi(path)
  if (failure) return { failure }
  const link = document.createElement('a')
  link.download = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? ''
  link.href = URL.createObjectURL(await response.blob())
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE)
  return { value: undefined }
}
