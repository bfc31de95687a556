import type { ReactNode } from 'react'
import { ButtonLink } from './button'

interface PagerProps {
  /** The URL of the page with this token. */
  hrefOf(pageToken: string | undefined): string
  pageToken: string | undefined
  nextPageToken: string | undefined
}

export function Pager({ hrefOf, pageToken, nextPageToken }: PagerProps): ReactNode {
  if (!pageToken && !nextPageToken) return null
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      <ButtonLink href={hrefOf(undefined)} disabledReason={pageToken ? undefined : 'This is the first page.'}>
        First page
      </ButtonLink>
      <ButtonLink href={hrefOf(nextPageToken)} disabledReason={nextPageToken ? undefined : 'This is the last page.'}>
        Next page
      </ButtonLink>
    </nav>
  )
}
