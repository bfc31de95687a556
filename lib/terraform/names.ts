import { own } from '@/lib/common/json'
import { below, isMapped, pathOf, type BlockField } from './mapping/fields'
import { tableOfKind } from './tables'

/** A kind's resource type, such as `google_compute_node_group`. */
export function terraformType(kind: string): string | undefined {
  return tableOfKind(kind)?.type
}

/** The argument for a field of a kind: `autoscalingPolicy.maxNodes` is `autoscaling_policy.max_nodes`. */
export function terraformName(kind: string, path: string): string | undefined {
  const table = tableOfKind(kind)
  return table && (own(table.otherNames ?? {}, path) ?? nameWithin(table.body, path.replace(/\[\d*\]/g, '')))
}

function nameWithin(block: BlockField, wanted: string): string | undefined {
  for (const [name, field] of Object.entries(block.fields)) {
    if (!isMapped(field)) continue
    const path = pathOf(name, field)
    if (path === wanted || (field.kind === 'block' && field.sets && below(path, field.sets) === wanted)) return name
    if (field.kind !== 'block' || (path !== '' && !wanted.startsWith(`${path}.`))) continue
    const inner = nameWithin(field, path ? wanted.slice(path.length + 1) : wanted)
    if (inner) return below(name, inner)
  }
  return undefined
}
