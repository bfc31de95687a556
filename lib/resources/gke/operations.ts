import type { container_v1 } from '@/lib/common/google'
import type { Cloud } from '../model/cloud'
import { segmentAfter, type Ref } from '../model/ref'
import { gke, locationId } from './api'

export type GkeOperation = container_v1.Schema$Operation

export function poolOfOperation(operation: GkeOperation): string | undefined {
  return segmentAfter(operation.targetLink ?? '', 'nodePools')
}

/**
 * The operations on a cluster and its pools, or on one pool, newest first and Google's own among them. Their links
 * hold the project's number, so only the names at the end are compared.
 */
export async function operationsOn(cloud: Cloud, ref: Ref): Promise<GkeOperation[]> {
  const pages = await cloud.pages(gke.operations.list({ parent: locationId(ref) }))
  return pages
    .flatMap((page) => page.operations ?? [])
    .filter((operation) => operation.zone === ref.location)
    .filter((operation) => segmentAfter(operation.targetLink ?? '', 'clusters') === (ref.parent ?? ref.name))
    .filter((operation) => ref.parent === undefined || poolOfOperation(operation) === ref.name)
    .reverse()
    .sort((a, b) => Date.parse(b.startTime ?? '') - Date.parse(a.startTime ?? ''))
}

/** The only type that GKE can cancel. */
export function isCancellable({ operationType, status }: GkeOperation): boolean {
  return operationType === 'UPGRADE_NODES' && (status === 'PENDING' || status === 'RUNNING')
}

/** The pool's last node upgrade, if it was aborted or failed: only then is there something to roll back. */
export function unfinishedUpgrade(poolOperations: readonly GkeOperation[]): GkeOperation | undefined {
  const last = poolOperations.find(
    ({ operationType }) => operationType === 'UPGRADE_NODES' || operationType === 'CREATE_NODE_POOL',
  )
  return last?.operationType === 'UPGRADE_NODES' && last.status === 'DONE' && (last.error || last.statusMessage)
    ? last
    : undefined
}

export function metricOf(operation: GkeOperation, name: string): number | undefined {
  const metric = operation.progress?.metrics?.find((candidate) => candidate.name === name)
  return metric && Number(metric.intValue ?? 0)
}
