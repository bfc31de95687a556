'use client'

import { Tooltip as Radix } from 'radix-ui'
import { useState, type ReactElement, type ReactNode } from 'react'

/** Shows `text` on hover and focus. The child stays mounted, and keeps its focus, when the text comes and goes. */
export function Tooltip({ text, children }: { text?: ReactNode; children: ReactElement }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Radix.Provider delayDuration={200}>
      <Radix.Root open={open} onOpenChange={setOpen}>
        {/* A phone has no hover, so a press that the child refuses shows it too. */}
        <Radix.Trigger asChild onClick={(event) => event.defaultPrevented && setOpen(true)}>
          {children}
        </Radix.Trigger>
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
