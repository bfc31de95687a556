'use client'

import type { ReactNode } from 'react'
import { useFormStatus } from 'react-dom'
import { Button, type ButtonProps } from '@/components/ui/button'

/** Of a form's several buttons, only the one that was pressed spins. */
export function SubmitButton(props: ButtonProps): ReactNode {
  const { pending, data } = useFormStatus()
  const wasPressed = !props.name || data?.get(props.name) === props.value
  return <Button type="submit" variant="primary" {...props} pending={pending && wasPressed} />
}
