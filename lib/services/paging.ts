import { AppError } from '@/lib/common/errors'

export interface Paging {
  pageSize?: number
  pageToken?: string
}

const PAGE_SIZE = { usual: 50, most: 500 }

export function pageSizeOf({ pageSize = PAGE_SIZE.usual }: Paging): number {
  return Math.min(Math.max(Math.trunc(pageSize) || PAGE_SIZE.usual, 1), PAGE_SIZE.most)
}

export function badPageToken(): AppError {
  return new AppError('bad_request', 'pageToken must be the nextPageToken of an earlier page.')
}

/** For a list whose page token is a position. */
export function numberFromToken({ pageToken }: Paging): number | undefined {
  if (pageToken && !/^\d{1,9}$/.test(pageToken)) throw badPageToken()
  return pageToken ? Number(pageToken) : undefined
}

/** One page of a list that is in memory. Without a `pageSize`, all of it. */
export function pageByOffset<Item>(all: readonly Item[], paging: Paging): { items: Item[]; nextPageToken?: string } {
  const start = numberFromToken(paging) ?? 0
  const end = start + (paging.pageSize ?? Infinity)
  return { items: all.slice(start, end), nextPageToken: end < all.length ? String(end) : undefined }
}
