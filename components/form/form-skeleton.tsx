import type { ReactNode } from 'react'
import { SkeletonRows } from '../ui/skeleton'

/** The classes of an element that holds a form, and then its preview. */
export const BESIDE_PREVIEW = 'grid items-start gap-5 xl:grid-cols-[minmax(0,7fr)_minmax(0,6fr)]'

/** A draft is in the browser, and what was typed before React took over would be lost. Until then, this stands in. */
export function FormSkeleton(): ReactNode {
  return (
    <div className={BESIDE_PREVIEW}>
      <SkeletonRows rows={8} />
      <SkeletonRows rows={3} />
    </div>
  )
}
