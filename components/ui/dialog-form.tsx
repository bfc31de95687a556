'use client'

import { useEffect, useRef, type ReactNode } from 'react'
import type { Failure } from '@/lib/common/outcome'
import { Button, type ButtonLook } from './button'
import { DialogActions } from './dialog'
import { FailureNotice } from './failure'

/** The messages of a refusal that are about one field, named by the last key of their path. */
export function problemsWith(failure: Failure | undefined, key: string): string[] {
  const isAbout = (path: string = ''): boolean =>
    path
      .replace(/\[\d+\]$/, '')
      .split('.')
      .at(-1) === key
  return failure?.problems?.filter(({ path }) => isAbout(path)).map(({ message }) => message) ?? []
}

interface DialogFormProps {
  /** The label of the button that submits. */
  action: string
  variant?: ButtonLook['variant']
  disabledReason?: string
  pending: boolean
  failure: Failure | undefined
  /** The keys whose problems the fields show themselves. */
  fields?: readonly string[]
  onSubmit(): void
  children?: ReactNode
}

/** A dialog's fields, any refusal that they don't show, and its buttons. */
export function DialogForm({
  action,
  variant = 'primary',
  disabledReason,
  pending,
  failure,
  fields = [],
  onSubmit,
  children,
}: DialogFormProps): ReactNode {
  const isShown = fields.flatMap((key) => problemsWith(failure, key)).length === failure?.problems?.length
  const form = useRef<HTMLFormElement>(null)
  useEffect(() => {
    if (failure) form.current?.querySelector<HTMLElement>('[aria-invalid]')?.focus()
  }, [failure])
  return (
    <form
      ref={form}
      noValidate
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      {children}
      {failure && !isShown && <FailureNotice failure={failure} />}
      <DialogActions>
        <Button type="submit" variant={variant} pending={pending} disabledReason={disabledReason}>
          {action}
        </Button>
      </DialogActions>
    </form>
  )
}
