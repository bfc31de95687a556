export type SearchParams = Record<string, string | string[] | undefined>

/** A query parameter's first value; `undefined` when it is missing or empty. */
export function param(params: SearchParams, name: string): string | undefined {
  return [params[name]].flat()[0] || undefined
}
