'use client'

import clsx from 'clsx'
import { ChevronDown } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { useControlProps } from './form-field'

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      {...useControlProps()}
      {...props}
      className={clsx('input', className)}
    />
  )
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return <textarea rows={2} {...useControlProps()} {...props} className={clsx('input block py-1.5', className)} />
}

/** The browser's own list, with `<option>` children: the best there is for a keyboard and a phone. */
export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <span className={clsx('relative block min-w-0', className)}>
      <select {...useControlProps()} {...props} className="input appearance-none truncate pr-8" />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
    </span>
  )
}

/** Its children are its label. Without them it needs an `aria-label`. */
export function Checkbox({ children, className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <label className={clsx('inline-flex min-h-6 cursor-pointer items-center gap-2', className)}>
      <input type="checkbox" {...props} className="size-4 shrink-0" />
      {children}
    </label>
  )
}
