import Link from 'next/link'
import type { ReactNode } from 'react'
import { LOCATION_LABELS } from '@/components/resource/location-label'
import { AutoRefresh } from '@/components/ui/refresh'
import { Status } from '@/components/ui/status'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { routes } from '@/lib/common/routes'
import type { Kind } from '@/lib/resources/model/kind'
import { kindNamed } from '@/lib/resources/registry'
import type { ResourceItem } from '@/lib/services/resource-list'
import { KIND_PAGES } from '../_kinds'

interface Column {
  label: string
  cell(item: ResourceItem): ReactNode
}

function columnsOf(kind: Kind, showsProject: boolean): Column[] {
  const { scope, parent } = kind.identity
  const columns: (Column | false | undefined)[] = [
    showsProject && { label: 'Project', cell: (item) => item.project },
    scope !== 'project' && { label: LOCATION_LABELS[scope], cell: (item) => item.location },
    parent && { label: kindNamed(parent.kind).label, cell: (item) => item.parent },
    ...(KIND_PAGES[kind.name]?.columns ?? []),
  ]
  return columns.filter((column) => typeof column === 'object')
}

export function ResourceTable({
  kind,
  items,
  showsProject,
}: {
  kind: Kind
  items: ResourceItem[]
  showsProject: boolean
}): ReactNode {
  const columns = columnsOf(kind, showsProject)
  return (
    <Table
      label={kind.plural}
      head={['Name', 'Status', ...columns.map(({ label }) => label)].map((label) => (
        <Th key={label}>{label}</Th>
      ))}
    >
      {items.some((item) => item.health === 'busy') && <AutoRefresh everyMs={5000} />}
      {items.map((item) => (
        <Tr key={item.id} className="whitespace-nowrap">
          <Td>
            <Link href={routes.resource(item.id)} prefetch={false} className="link-quiet">
              {item.name}
            </Link>
          </Td>
          <Td>
            <Status state={item.health} word={item.status} />
          </Td>
          {columns.map(({ label, cell }) => (
            <Td key={label} className="text-muted">
              {cell(item)}
            </Td>
          ))}
        </Tr>
      ))}
    </Table>
  )
}
