'use client'

import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'

/** Shows `text` on hover and focus. The child stays mounted, and keeps its focus, when the text comes and goes. */
export function Tooltip({ text, children }: { text?: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Provider delayDuration={200}>
      <Radix.Root>
        <Radix.Trigger asChild>{children}</Radix.Trigger>
        {text && (
          <Radix.Content
            sideOffset={6}
            collisionPadding={8}
            className="z-50 max-w-72 rounded-md bg-ink px-2 py-1 text-xs font-normal whitespace-normal text-canvas"
          >
            {text}
          </Radix.Content>
        )}
      </Radix.Root>
    </Radix.Provider>
  )
}
