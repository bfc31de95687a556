'use client'

import dynamic from 'next/dynamic'
import { Skeleton } from '../../ui/skeleton'

/** All kinds share one page, and only a policy needs the calendar arithmetic. */
export const LazyScheduleDrawing = dynamic(() => import('./forecast'), {
  loading: () => <Skeleton className="h-64" />,
})
