import { cache, type ReactNode } from 'react'
import { attempt } from '@/app/_lib/attempt'
import { requireSession } from '@/app/_lib/session'
import { OperationTable } from '@/components/kinds/gke/operation-table'
import { PlanButton } from '@/components/plan/plan-button'
import { CopyButton } from '@/components/ui/copy-button'
import { ProgressBar } from '@/components/ui/meter'
import { Notice } from '@/components/ui/notice'
import { Panel } from '@/components/ui/panel'
import { AutoRefresh } from '@/components/ui/refresh'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { troublesOf } from '@/lib/resources/gke/api'
import {
  getClusterOverview,
  listClusterOperations,
  type ClusterOperation,
  type PoolOverview,
} from '@/lib/services/clusters'
import { ReadFailure } from '../../_lib/failed-page'
import type { ResourceProps } from '../extension'

/** The header and the panels share each read. */
export const overviewOf = cache(async (id: string) => {
  const { runtime, actor } = await requireSession()
  return attempt(getClusterOverview(runtime, actor, id))
})

const operationsOf = cache(async (id: string) => {
  const { runtime, actor } = await requireSession()
  return attempt(listClusterOperations(runtime, actor, id))
})

function UpgradeNotice({ pool, operation }: { pool: PoolOverview; operation: ClusterOperation }): ReactNode {
  const { offers, progress, detail, state } = operation
  const request = { actions: [{ type: offers, id: pool.id }] }
  if (offers === 'cancel-node-upgrade') {
    return (
      <Notice
        tone="accent"
        title={`The nodes of ${pool.name} are being updated`}
        actions={<PlanButton request={request}>Cancel upgrade</PlanButton>}
      >
        <div className="flex max-w-md flex-col gap-1.5">
          {detail ?? 'GKE has reported no progress yet.'}
          {progress !== undefined && <ProgressBar label={`Nodes of ${pool.name} done`} value={progress} />}
        </div>
      </Notice>
    )
  }
  return (
    <Notice
      tone="warn"
      title={`The last node upgrade of ${pool.name} ${state === 'failed' ? 'failed' : 'was cancelled'}`}
      actions={<PlanButton request={request}>Roll back</PlanButton>}
    >
      {state === 'failed' && `${detail} `}
      Some nodes may run the old settings and some the new.
    </Notice>
  )
}

/** What needs attention: Google's complaints, and node upgrades that are under way or were stopped. */
export async function Attention({ resource, pools }: ResourceProps & { pools: PoolOverview[] }): Promise<ReactNode> {
  const { value: operations = [] } = await operationsOf(resource.ref.id)
  const own = troublesOf(resource.raw)
  const troubles = [
    ...own,
    ...pools.flatMap(({ name, troubles }) =>
      troubles.filter((text) => !own.includes(text)).map((text) => `${name}: ${text}`),
    ),
  ]
  const isWorking = operations.some(({ state }) => state === 'running' || state === 'pending')
  return (
    <>
      {isWorking && resource.health !== 'busy' && <AutoRefresh />}
      {troubles.length > 0 && (
        <Notice tone={resource.health === 'failed' ? 'danger' : 'warn'} title="Google reports a problem">
          {troubles.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </Notice>
      )}
      {pools.map((pool) => {
        const operation = operations.find((candidate) => candidate.pool === pool.name && candidate.offers)
        return operation && <UpgradeNotice key={pool.id} pool={pool} operation={operation} />
      })}
    </>
  )
}

export async function OperationsPanel({ resource: { ref } }: ResourceProps): Promise<ReactNode> {
  const { value: operations, failure } = await operationsOf(ref.id)
  if (failure) return <ReadFailure failure={failure} />
  return (
    <Panel
      title="Operations"
      description="All that GKE has done lately, whoever started it."
      flush={operations.length > 0}
    >
      {operations.length > 0 ? (
        <OperationTable operations={operations} showsPool={ref.parent === undefined} />
      ) : (
        <p className="text-muted">GKE lists none.</p>
      )}
    </Panel>
  )
}

export function InstanceGroupsPanel({ pools, showsPool }: { pools: PoolOverview[]; showsPool?: boolean }): ReactNode {
  const rows = pools.flatMap((pool) => pool.groups.map((group) => ({ pool: pool.name, ...group })))
  if (rows.length === 0) return null
  const head = [...(showsPool ? ['Pool'] : []), 'Zone', 'Nodes', 'Instance group'].map((label) => (
    <Th key={label}>{label}</Th>
  ))
  return (
    <Panel
      title="Instance groups"
      description="The URLs that a backend service takes: those of the groups, not of their managers."
      actions={<CopyButton text={rows.map((row) => row.instanceGroup).join('\n')} label="Copy all" />}
      flush
    >
      <Table label="Instance groups by zone" head={head}>
        {rows.map(({ pool, zone, size, instanceGroup }) => (
          <Tr key={instanceGroup}>
            {showsPool && <Td className="whitespace-nowrap">{pool}</Td>}
            <Td className="whitespace-nowrap">{zone}</Td>
            <Td className="tabular-nums">{size}</Td>
            <Td>
              <span className="flex items-center justify-between gap-2">
                <span className="min-w-64 font-mono text-xs wrap-anywhere">{instanceGroup}</span>
                <CopyButton text={instanceGroup} label={`Copy the URL for ${pool} in ${zone}`} iconOnly />
              </span>
            </Td>
          </Tr>
        ))}
      </Table>
    </Panel>
  )
}
