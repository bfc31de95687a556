import Link from 'next/link'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { AuditEntry } from '@/lib/common/governance'
import { textAt } from '@/lib/common/paths'
import { routes } from '@/lib/common/routes'

function Target({ entry: { target, detail } }: { entry: AuditEntry }): ReactNode {
  const [, collection, id] = /^(plans|runs)\/([-\w]+)$/.exec(target) ?? []
  if (!id) return target
  return (
    <Link href={collection === 'plans' ? routes.plan(id) : routes.run(id)} prefetch={false} className="link-quiet">
      {textAt(detail, 'title') ?? target}
    </Link>
  )
}

function Detail({ entry: { detail } }: { entry: AuditEntry }): ReactNode {
  const words = textAt(detail, 'text') ?? textAt(detail, 'message') ?? textAt(detail, 'error.message')
  if (words) return <p className="text-xs text-muted">{words}</p>
  if (!detail || detail.title) return null
  return (
    <details className="text-xs text-muted">
      <summary className="w-fit cursor-pointer py-1">Details</summary>
      <pre className="font-mono whitespace-pre-wrap">{JSON.stringify(detail, null, 2)}</pre>
    </details>
  )
}

export function AuditTable({ entries }: { entries: AuditEntry[] }): ReactNode {
  return (
    <Table
      label="Audit entries"
      head={['When', 'Who', 'Action', 'Target'].map((label) => (
        <Th key={label}>{label}</Th>
      ))}
    >
      {entries.map((entry) => (
        <Tr key={entry.position}>
          <Td className="whitespace-nowrap text-muted">
            <Time at={entry.at} />
          </Td>
          <Td>
            {entry.actor}
            {entry.issuedBy && <p className="text-xs text-muted">with a token issued by {entry.issuedBy}</p>}
          </Td>
          <Td>
            <Badge tone={/\.(refused|failed)$/.test(entry.action) ? 'danger' : 'neutral'}>{entry.action}</Badge>
          </Td>
          <Td className="min-w-64 wrap-anywhere">
            <Target entry={entry} />
            <Detail entry={entry} />
          </Td>
        </Tr>
      ))}
    </Table>
  )
}
