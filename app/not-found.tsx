import type { ReactNode } from 'react'
import NotFound from './(console)/not-found'

export default function RootNotFound(): ReactNode {
  return (
    <main>
      <NotFound />
    </main>
  )
}
