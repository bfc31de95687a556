'use client'

import { useState, type ReactNode } from 'react'
import { withCommas } from '@/lib/common/words'
import { Button } from './button'

interface ShowMoreProps<Item> {
  items: readonly Item[]
  step?: number
  children(item: Item): ReactNode
}

/** Renders a long list a part at a time, so that thousands of items stay quick. */
export function ShowMore<Item>({ items, step = 50, children }: ShowMoreProps<Item>): ReactNode {
  const [limit, setLimit] = useState(step)
  const left = items.length - limit
  return (
    <>
      {items.slice(0, limit).map((item) => children(item))}
      {left > 0 && (
        <div className="flex items-center justify-center gap-3 p-2 text-xs text-muted">
          {withCommas(limit)} of {withCommas(items.length)} shown
          <Button size="sm" onClick={() => setLimit(limit + step * 4)}>
            Show {Math.min(left, step * 4)} more
          </Button>
        </div>
      )}
    </>
  )
}
