'use client'

import type { ComponentProps, ReactNode } from 'react'
import ErrorPage from './(console)/error'
import { BarePage } from './_lib/bare-page'

export default function RootErrorPage(props: ComponentProps<typeof ErrorPage>): ReactNode {
  return (
    <BarePage>
      <ErrorPage {...props} />
    </BarePage>
  )
}
