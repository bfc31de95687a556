import clsx from 'clsx'
import type { ComponentProps, ReactNode } from 'react'

interface TableProps {
  label: string
  /** `Th` cells. */
  head: ReactNode
  /** `Tr` rows. */
  children: ReactNode
  className?: string
}

/** Put it in a `Card`, or a `Panel` with `flush`. It scrolls sideways when it must. */
export function Table({ label, head, children, className }: TableProps): ReactNode {
  return (
    <div
      className="scroll-shadows relative overflow-x-auto rounded-[inherit]"
      tabIndex={0}
      role="group"
      aria-label={label}
    >
      <table aria-label={label} className={clsx('w-full text-left', className)}>
        <thead>
          <tr>{head}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  )
}

export function Th({ className, ...props }: ComponentProps<'th'>): ReactNode {
  return (
    <th
      scope="col"
      {...props}
      className={clsx('h-9 px-3 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4', className)}
    />
  )
}

export function Tr({ className, ...props }: ComponentProps<'tr'>): ReactNode {
  return <tr {...props} className={clsx('border-t hover:bg-sunken/50', className)} />
}

export function Td({ className, ...props }: ComponentProps<'td'>): ReactNode {
  return <td {...props} className={clsx('h-10 px-3 py-1.5 first:pl-4 last:pr-4', className)} />
}
