import type { ReactNode } from 'react'
import NotFound from './(console)/not-found'
import { BarePage } from './_lib/bare-page'

export default function RootNotFound(): ReactNode {
  return (
    <BarePage>
      <NotFound />
    </BarePage>
  )
}
