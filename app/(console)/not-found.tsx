import type { ReactNode } from 'react'
import { routes } from '@/lib/common/routes'
import { FailedPage } from './_lib/failed-page'

export default function NotFound(): ReactNode {
  return (
    <FailedPage
      title="No such page"
      crumbs={[{ label: 'Home', href: routes.home() }]}
      failure={{ code: 'not_found', message: 'Nothing is at this address. The link may be mistyped or cut short.' }}
    />
  )
}
