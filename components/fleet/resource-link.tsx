import Link from 'next/link'
import type { ReactNode } from 'react'
import { routes } from '@/lib/common/routes'
import { lastSegment } from '@/lib/resources/model/ref'
import { refFromId } from '@/lib/resources/registry'

/** A resource's name, as a link if it has a page. A disk or a VM has none. */
export function ResourceLink({ id, className = 'link-quiet' }: { id: string; className?: string }): ReactNode {
  if (!refFromId(id)) return <span className="font-medium">{lastSegment(id)}</span>
  return (
    <Link href={routes.resource(id)} prefetch={false} className={className}>
      {lastSegment(id)}
    </Link>
  )
}
