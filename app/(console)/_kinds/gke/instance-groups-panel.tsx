import type { ReactNode } from 'react'
import { LongTable } from '@/components/resource/long-table'
import { CopyButton } from '@/components/ui/copy-button'
import { Panel } from '@/components/ui/panel'
import { Td, Th, Tr } from '@/components/ui/table'
import { lastSegment } from '@/lib/resources/model/ref'
import type { PoolOverview } from '@/lib/services/clusters'

export function InstanceGroupsPanel({ pools, showsPool }: { pools: PoolOverview[]; showsPool?: boolean }): ReactNode {
  const groups = pools.flatMap((pool) => pool.groups.map((group) => ({ pool: pool.name, ...group })))
  if (groups.length === 0) return null
  const head = (
    <>
      {showsPool && <Th>Pool</Th>}
      <Th>Zone</Th>
      <Th>Nodes</Th>
      <Th className="max-sm:hidden">Instance group</Th>
      <Th className="text-right">URL</Th>
    </>
  )
  const rows = groups.map(({ pool, zone, size, instanceGroup }) => (
    <Tr key={instanceGroup}>
      {showsPool && <Td className="whitespace-nowrap">{pool}</Td>}
      <Td className="whitespace-nowrap">{zone}</Td>
      <Td className="tabular-nums">{size}</Td>
      <Td title={instanceGroup} className="font-mono text-xs wrap-anywhere max-sm:hidden">
        {lastSegment(instanceGroup)}
      </Td>
      <Td className="text-right">
        <CopyButton text={instanceGroup} label={`Copy the URL for ${pool} in ${zone}`} iconOnly />
      </Td>
    </Tr>
  ))
  return (
    <Panel
      title="Instance groups"
      description="A backend service takes these URLs: those of the groups, not of their managers."
      actions={<CopyButton text={groups.map((group) => group.instanceGroup).join('\n')} label="Copy all URLs" />}
      flush
    >
      <LongTable label="Instance groups by zone" head={head} rows={rows} atFirst={6} />
    </Panel>
  )
}
