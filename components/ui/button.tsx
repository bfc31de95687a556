'use client'

import clsx from 'clsx'
import Link from 'next/link'
import type { ComponentProps, ReactNode } from 'react'
import { LinkProgress } from './link-progress'
import { Spinner } from './spinner'
import { Tooltip } from './tooltip'

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-solid hover:bg-accent/90',
  secondary: 'border-line-strong bg-surface text-ink shadow-xs hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
  danger: 'border-transparent bg-danger text-on-solid hover:bg-danger/90',
}

const SIZES = { md: 'h-8 px-3 text-sm', sm: 'h-7 px-2 text-xs', icon: 'size-8' }

export interface ButtonLook {
  variant?: keyof typeof VARIANTS
  /** An `icon` button needs an `aria-label`. */
  size?: keyof typeof SIZES
  className?: string
  /** The only way to disable a button: it stays focusable, and says why. */
  disabledReason?: string
}

function classesOf({ variant = 'secondary', size = 'md', className }: ButtonLook): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap',
    'transition-colors aria-disabled:cursor-not-allowed aria-disabled:opacity-50',
    VARIANTS[variant],
    SIZES[size],
    className,
  )
}

export type ButtonProps = ButtonLook & Omit<ComponentProps<'button'>, 'disabled'> & { pending?: boolean }

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, className, disabledReason, pending, onClick, children, ...rest } = props
  const blocked = Boolean(disabledReason) || pending
  return (
    <Tooltip text={disabledReason}>
      <button
        type="button"
        {...rest}
        aria-disabled={blocked || undefined}
        aria-description={disabledReason}
        className={classesOf({ variant, size, className })}
        onClick={blocked ? (event) => event.preventDefault() : onClick}
      >
        {pending && <Spinner />}
        {children}
      </button>
    </Tooltip>
  )
}

/** For an address that is not a page, which the router must neither prefetch nor follow itself. */
export function ButtonAnchor({
  variant,
  size,
  className,
  ...anchor
}: Omit<ButtonLook, 'disabledReason'> & ComponentProps<'a'>): ReactNode {
  return <a {...anchor} className={classesOf({ variant, size, className })} />
}

export function ButtonLink(props: ButtonLook & ComponentProps<typeof Link>): ReactNode {
  const { variant, size, className, disabledReason, children, ...link } = props
  const look = { variant, size, className }
  if (!disabledReason) {
    return (
      <Link {...link} className={classesOf(look)}>
        {children}
        <LinkProgress />
      </Link>
    )
  }
  return (
    <Button {...look} disabledReason={disabledReason} aria-label={link['aria-label']}>
      {children}
    </Button>
  )
}
