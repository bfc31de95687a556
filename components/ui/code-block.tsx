import type { ReactNode } from 'react'
import { CopyButton } from './copy-button'

/** `label` names the text for the copy button and for screen readers, like "manifest". */
export function CodeBlock({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-start rounded-md border bg-sunken">
      <pre
        tabIndex={0}
        role="group"
        aria-label={label}
        className="max-h-[32rem] min-w-0 flex-1 overflow-auto px-3 py-2 font-mono text-xs leading-5"
      >
        {code}
      </pre>
      <div className="p-1">
        <CopyButton text={code} label={`Copy ${label}`} iconOnly />
      </div>
    </div>
  )
}
