import type { ReactNode } from 'react'
import { Notice } from '../ui/notice'

export function RestoredNotice({ onStartOver }: { onStartOver(): void }): ReactNode {
  return (
    <Notice role="status">
      Your draft was restored.{' '}
      <button type="button" className="link" onClick={onStartOver}>
        Start over
      </button>
    </Notice>
  )
}
