'use client'

import { useState, type ReactNode } from 'react'
import { own } from '@/lib/common/json'
import type { ClusterOperation } from '@/lib/services/clusters'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { Status, statusInWords } from '../../ui/status'
import { Table, Td, Th, Tr } from '../../ui/table'
import { Elapsed, RelativeTime } from '../../ui/time'

const AT_FIRST = 6

const TITLES: Record<string, string> = {
  UPGRADE_MASTER: 'Upgrade control plane',
  UPGRADE_NODES: 'Update or upgrade nodes',
  SET_NODE_POOL_SIZE: 'Resize node pool',
  RESIZE_CLUSTER: 'Resize control plane',
  AUTO_REPAIR_NODES: 'Repair nodes',
  AUTO_UPGRADE_NODES: 'Upgrade nodes',
}

/** No call of the API starts these. Google's own upgrades have the same types as anyone's. */
const GOOGLES_OWN = [
  'REPAIR_CLUSTER',
  'RESIZE_CLUSTER',
  'AUTO_REPAIR_NODES',
  'AUTO_UPGRADE_NODES',
  'FLEET_FEATURE_UPGRADE',
]

function OperationRow({ operation, showsPool }: { operation: ClusterOperation; showsPool: boolean }): ReactNode {
  const { name, type, pool, state, startedAt, endedAt, detail } = operation
  return (
    <Tr>
      <Td>
        <span className="flex flex-wrap items-center gap-x-2">
          {own(TITLES, type) ?? statusInWords(type)}
          {GOOGLES_OWN.includes(type) && <Badge>By Google</Badge>}
        </span>
        <span className="block font-mono text-xs text-muted">{name}</span>
      </Td>
      {showsPool && <Td>{pool ?? <span className="text-muted">Cluster</span>}</Td>}
      <Td>
        <Status state={state} />
        {detail && state !== 'cancelled' && <span className="block max-w-sm text-xs text-muted">{detail}</span>}
      </Td>
      <Td className="whitespace-nowrap">{startedAt && <RelativeTime at={startedAt} />}</Td>
      <Td className="whitespace-nowrap tabular-nums">{startedAt && <Elapsed from={startedAt} to={endedAt} />}</Td>
    </Tr>
  )
}

export function OperationTable({
  operations,
  showsPool,
}: {
  operations: ClusterOperation[]
  showsPool: boolean
}): ReactNode {
  const head = ['Operation', ...(showsPool ? ['On'] : []), 'Status', 'Started', 'Took'].map((label) => (
    <Th key={label}>{label}</Th>
  ))
  const [limit, setLimit] = useState(AT_FIRST)
  return (
    <>
      <Table label="GKE operations" head={head}>
        {operations.slice(0, limit).map((operation) => (
          <OperationRow key={operation.name} operation={operation} showsPool={showsPool} />
        ))}
      </Table>
      {operations.length > limit && (
        <div className="flex justify-center border-t p-2">
          <Button size="sm" onClick={() => setLimit(limit * 4)}>
            Show older operations
          </Button>
        </div>
      )}
    </>
  )
}
