import type { ReactNode } from 'react'
import { Page } from '@/components/ui/page'
import { Skeleton, SkeletonRows } from '@/components/ui/skeleton'

export default function Loading(): ReactNode {
  return (
    <Page>
      <Skeleton className="mt-1 mb-6 h-6 w-48" />
      <SkeletonRows rows={6} />
    </Page>
  )
}
