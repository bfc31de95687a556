'use client'

import { Switch as Radix } from 'radix-ui'
import type { ComponentProps, ReactNode } from 'react'
import { useControlProps } from './form-field'

export function Switch(props: ComponentProps<typeof Radix.Root>): ReactNode {
  return (
    <Radix.Root
      {...useControlProps()}
      {...props}
      className="h-5 w-8.5 shrink-0 rounded-full bg-muted/60 p-0.5 transition-colors aria-checked:bg-accent"
    >
      <Radix.Thumb className="block size-4 rounded-full bg-surface shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
    </Radix.Root>
  )
}
