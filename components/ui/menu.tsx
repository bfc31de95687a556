'use client'

import { Check } from 'lucide-react'
import { DropdownMenu as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'

interface MenuProps {
  trigger: ReactElement
  align?: 'start' | 'end'
  children: ReactNode
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Content align={align} sideOffset={4} collisionPadding={8} className="floating max-w-80 min-w-52">
        {children}
      </Radix.Content>
    </Radix.Root>
  )
}

export function MenuItem({ onSelect, children }: { onSelect(): void; children: ReactNode }): ReactNode {
  return (
    <Radix.Item onSelect={onSelect} className="floating-item">
      {children}
    </Radix.Item>
  )
}

interface MenuChoiceProps {
  label: string
  options: readonly { value: string; label: ReactNode }[]
  value: string
  onChange(value: string): void
}

export function MenuChoice({ label, options, value, onChange }: MenuChoiceProps): ReactNode {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={onChange}>
      <Radix.Label className="px-2 py-1 text-xs text-muted">{label}</Radix.Label>
      {options.map((option) => (
        <Radix.RadioItem key={option.value} value={option.value} className="floating-item">
          {option.label}
          <Radix.ItemIndicator className="ml-auto">
            <Check />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  )
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />
}
