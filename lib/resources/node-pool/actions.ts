import { z } from 'zod'
import { MINUTE } from '@/lib/common/time'
import { counted } from '@/lib/common/words'
import { clusterId, gke, locationId, ownPools, readCluster } from '../gke/api'
import { isCancellable, metricOf, operationsOn, unfinishedUpgrade, type GkeOperation } from '../gke/operations'
import type { Action, Planning } from '../model/kind'
import type { Ref } from '../model/ref'
import { flagSchema } from '../model/schemas'
import { poolRefOf, POOL_TIMEOUT_MS } from './identity'

const CANCEL_TIMEOUT_MS = 10 * MINUTE

interface Subject {
  ref: Ref
  operations: GkeOperation[]
}

async function subjectOf({ cloud, report, id }: Planning & { id: string }): Promise<Subject | undefined> {
  const ref = poolRefOf(id)
  const pool = ref && ownPools(await readCluster(cloud, ref)).find(({ name }) => name === ref.name)
  if (ref && pool) return { ref, operations: await operationsOn(cloud, ref) }
  report.problem(
    'id',
    ref
      ? `There is no node pool ${id}.`
      : "This action needs a node pool's id: projects/P/locations/L/clusters/C/nodePools/N.",
  )
  return undefined
}

const cancel: Action<object> = {
  input: z.strictObject({}),
  async plan(context) {
    const subject = await subjectOf(context)
    if (!subject) return undefined
    const { ref, operations } = subject
    const upgrade = operations.find(isCancellable)
    if (!upgrade) {
      context.report.problem(
        'id',
        `Pool ${ref.name} has no node upgrade under way. GKE can cancel no other kind of operation.`,
      )
      return undefined
    }
    const name = `${locationId(ref)}/operations/${upgrade.name}`
    const call = {
      request: gke.operations.cancel({ name, requestBody: {} }),
      summary: `Cancel the node upgrade of pool ${ref.name}`,
      harm: 'Nodes that have started are finished, and the rest stay as they are. The pool runs both kinds until it is rolled back or upgraded again.',
      // Once an operation is being aborted, it is no longer in the state that it was planned from.
      effect: {
        find: gke.operations.get({ name }),
        match: { name: upgrade.name },
        unless: [{ status: 'PENDING' }, { status: 'RUNNING' }],
      },
    }
    return { ref, calls: [call], timeoutMs: CANCEL_TIMEOUT_MS }
  },
}

const rollBack: Action<{ respectPdb?: boolean }> = {
  input: z.strictObject({ respectPdb: flagSchema().optional() }),
  async plan(context) {
    const subject = await subjectOf(context)
    if (!subject) return undefined
    const { ref, operations } = subject
    const upgrade = unfinishedUpgrade(operations)
    if (!upgrade) {
      const remedy = operations.some(isCancellable)
        ? 'Cancel the upgrade under way first.'
        : 'To leave a finished upgrade, turn auto-upgrade off and set an older version.'
      context.report.problem(
        'id',
        `Only a node upgrade that was cancelled or failed can be rolled back, and pool ${ref.name} has none. ${remedy}`,
      )
      return undefined
    }
    const done = metricOf(upgrade, 'NODES_DONE')
    const { respectPdb = true } = context.input
    const call = {
      request: gke.clusters.nodePools.rollback({ name: ref.id, requestBody: { respectPdb } }),
      summary: `Roll back the node upgrade of pool ${ref.name}`,
      disruption: 'restarts-nodes' as const,
      harm: `Recreates the ${done ? counted(done, 'node') : 'nodes'} that the upgrade had reached, now, outside the maintenance window${respectPdb ? '' : ', and ignores pod disruption budgets'}.`,
      // The rollback is the pool's one node upgrade that wasn't there before.
      effect: {
        find: gke.operations.list({ parent: locationId(ref) }),
        items: 'operations',
        match: { operationType: 'UPGRADE_NODES', targetLink: upgrade.targetLink },
        unless: operations.map(({ name }) => ({ name })),
      },
    }
    return {
      ref,
      calls: [call],
      lock: clusterId(ref),
      timeoutMs: POOL_TIMEOUT_MS,
      incarnation: upgrade.name ?? undefined,
    }
  },
}

export const actions: Record<string, Action<unknown>> = {
  'cancel-node-upgrade': cancel,
  'roll-back-node-upgrade': rollBack,
}
