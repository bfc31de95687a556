'use client'

import type { ReactNode } from 'react'
import type { PlanRequest } from '@/lib/common/plan'
import { PreviewPane } from './preview-pane'
import { usePreview } from './use-preview'

export function RequestPreview({ request }: { request: PlanRequest }): ReactNode {
  return <PreviewPane preview={usePreview(request)} />
}
