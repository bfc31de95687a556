'use client'

import clsx from 'clsx'
import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { useRef, type ReactElement, type ReactNode } from 'react'
import { useFocusReturn } from '../hooks/use-focus-return'
import { Button } from './button'

interface DialogProps {
  title: string
  description?: ReactNode
  /** The button that opens it. Without one, control it with `open`. */
  trigger?: ReactElement
  open?: boolean
  onOpenChange?(open: boolean): void
  wide?: boolean
  children: ReactNode
}

export function Dialog({ title, description, trigger, open, onOpenChange, wide, children }: DialogProps): ReactNode {
  const focusReturn = useFocusReturn()
  const content = useRef<HTMLDivElement>(null)
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay
          className={clsx('fixed inset-0 z-40 overflow-y-auto bg-scrim p-4', wide ? 'sm:pt-[5vh]' : 'sm:pt-[12vh]')}
        >
          <Radix.Content
            ref={content}
            {...focusReturn}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => content.current?.querySelector('input, textarea') && event.preventDefault()}
            {...(!description && { 'aria-describedby': undefined })}
            className={clsx(
              'relative mx-auto rounded-xl border bg-surface p-5 shadow-float outline-none',
              wide ? 'max-w-3xl' : 'max-w-md',
            )}
          >
            <Radix.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
            <div className="mt-4">{children}</div>
            <Radix.Close asChild>
              <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3.5 right-3.5">
                <X />
              </Button>
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}

/** A dialog's last row: a way out, then its children. */
export function DialogActions({ dismiss = 'Cancel', children }: { dismiss?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-2">
      <Radix.Close asChild>
        <Button>{dismiss}</Button>
      </Radix.Close>
      {children}
    </div>
  )
}
