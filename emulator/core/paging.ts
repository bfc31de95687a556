import { ApiError } from './errors'

export interface Page<Item> {
  items: Item[]
  nextPageToken?: string
}

interface Paging<Item> {
  size: number
  token?: string | null
  /** Unique for each item; pages are in its order. */
  keyOf(item: Item): string
  descending?: boolean
}

const TOKEN_PREFIX = 'after:'

/** Sorts and cuts one page. A token holds the last key served, so writes between pages neither skip nor repeat items. */
export function paginate<Item>(all: Item[], paging: Paging<Item>): Page<Item> {
  const follows = (a: string, b: string): boolean => (paging.descending ? a < b : a > b)
  const following = (after?: string): Item[] =>
    all
      .map((item) => ({ item, key: paging.keyOf(item) }))
      .filter(({ key }) => after === undefined || follows(key, after))
      .sort((a, b) => (follows(a.key, b.key) ? 1 : -1))
      .map(({ item }) => item)
  return cutPage(following, paging)
}

/** `following` gives the items after a key, in order. It is read no further than one item past the page. */
export function cutPage<Item>(following: (after?: string) => Iterable<Item>, paging: Paging<Item>): Page<Item> {
  const items: Item[] = []
  for (const item of following(paging.token ? lastKeyIn(paging.token) : undefined)) {
    if (items.length === paging.size) return { items, nextPageToken: tokenAfter(paging.keyOf(items.at(-1) as Item)) }
    items.push(item)
  }
  return { items }
}

export function tokenAfter(key: string): string {
  return Buffer.from(TOKEN_PREFIX + key).toString('base64url')
}

function lastKeyIn(token: string): string {
  const text = Buffer.from(token, 'base64url').toString()
  if (text.startsWith(TOKEN_PREFIX)) return text.slice(TOKEN_PREFIX.length)
  throw new ApiError('INVALID_ARGUMENT', `Invalid value for field 'pageToken': '${token}'. Supply a valid page token.`)
}

/** Reads `pageSize` and `pageToken`, as every API but Compute spells them. */
export function pageRequest(query: URLSearchParams, usualSize: number): { size: number; token: string | null } {
  const size = query.get('pageSize') ?? '0'
  if (!/^\d+$/.test(size))
    throw new ApiError('INVALID_ARGUMENT', `Invalid value at 'page_size' (TYPE_INT32), "${size}"`)
  return { size: Number(size) || usualSize, token: query.get('pageToken') }
}
