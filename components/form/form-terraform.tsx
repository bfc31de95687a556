import type { ReactNode } from 'react'
import { useApi } from '../hooks/use-api'
import { CodeBlock } from '../ui/code-block'
import { Notice } from '../ui/notice'
import { Skeleton } from '../ui/skeleton'
import type { ResourceForm } from './use-resource-form'

/** Written from the preview rather than the manifest: Terraform needs the whole resource, also what was not edited. */
export function FormTerraform({ form: { preview } }: { form: ResourceForm }): ReactNode {
  const planId = preview.isCurrent ? preview.plan?.id : undefined
  const { data, error } = useApi<string>(`/plans/${planId}/terraform`, { enabled: planId !== undefined })
  if (preview.isCurrent && !planId)
    return (
      <Notice>
        The Terraform is written once the form has a preview. Fill in the required fields and fix any problems first.
      </Notice>
    )
  if (error) return <Notice tone="danger" title={error.message} />
  return data === undefined ? <Skeleton className="h-40" /> : <CodeBlock code={data} label="Terraform" />
}
