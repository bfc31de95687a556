'use client'

import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { Button } from './button'

interface CopyButtonProps {
  text: string
  /** Like "Copy as curl". */
  label: string
  iconOnly?: boolean
}

export function CopyButton({ text, label, iconOnly }: CopyButtonProps): ReactNode {
  const [outcome, setOutcome] = useState<'Copied' | 'The browser refused to copy'>()
  useEffect(() => {
    if (!outcome) return
    const timer = setTimeout(() => setOutcome(undefined), 2000)
    return () => clearTimeout(timer)
  }, [outcome])

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setOutcome('Copied')
    } catch {
      setOutcome('The browser refused to copy')
    }
  }

  return (
    <Button variant="ghost" size="sm" onClick={copy} className="relative [&>svg]:size-3.5">
      {outcome === 'Copied' ? <Check className="text-ok" /> : <Copy />}
      <span aria-live="polite" className={iconOnly && (!outcome || outcome === 'Copied') ? 'sr-only' : undefined}>
        {outcome ?? label}
      </span>
    </Button>
  )
}
