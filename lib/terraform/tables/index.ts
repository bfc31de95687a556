import type { ResourceTable } from '../mapping/table'
import { clusterTable } from './cluster'
import { nodePoolTable } from './node-pool'
import { patchDeploymentTable } from './patch-deployment'
import { attachmentTables, resourcePolicyTable } from './resource-policy'
import { nodeGroupTable, nodeTemplateTable } from './sole-tenancy'

/** One for each kind, in the order of an export. */
export const KIND_TABLES: readonly ResourceTable[] = [
  nodeTemplateTable,
  nodeGroupTable,
  resourcePolicyTable,
  patchDeploymentTable,
  clusterTable,
  nodePoolTable,
]

export const TABLES: readonly ResourceTable[] = [...KIND_TABLES, ...attachmentTables]

export function tableOfKind(kind: string): ResourceTable | undefined {
  return KIND_TABLES.find((table) => table.kind === kind)
}
