import type { ReactNode } from 'react'

interface EmptyStateProps {
  icon?: ReactNode
  title: string
  actions?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1 px-4 py-12 text-center wrap-anywhere">
      {icon && <div className="mb-2 rounded-lg border bg-sunken p-2.5 text-muted [&>svg]:size-5">{icon}</div>}
      <p className="font-semibold">{title}</p>
      {children && <p className="text-muted">{children}</p>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  )
}
