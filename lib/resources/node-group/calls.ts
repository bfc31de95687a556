import { google } from '@/lib/common/google'
import { isWithin, numberAt, textAt, valueAt, withValue, without } from '@/lib/common/paths'
import { counted, listed } from '@/lib/common/words'
import { mergePatch } from '../compute/merge-patch'
import type { Call, CallBuilder, ChangeContext, Updater } from '../model/kind'
import { lastSegment } from '../model/ref'
import { fields } from './fields'
import { groupParams, holdbackNodes, initialCount, nodesOf, vmNames } from './nodes'

const api = google.compute.nodeGroups

export const create: CallBuilder = ({ ref, target }) => {
  const initialNodeCount = initialCount(target) ?? 0
  const requestBody = { name: ref.name, ...without(target, 'size', 'initialSize') }
  return [
    {
      request: api.insert({ project: ref.project, zone: ref.location, initialNodeCount, requestBody }),
      summary: `Create node group ${ref.name} with ${counted(initialNodeCount, 'node')}`,
    },
  ]
}

const setNodeTemplate: Updater = ({ ref, target }) => {
  const nodeTemplate = textAt(target, 'nodeTemplate') ?? ''
  return [
    {
      request: api.setNodeTemplate({ ...groupParams(ref), requestBody: { nodeTemplate } }),
      summary: `Switch to node template ${lastSegment(nodeTemplate)}`,
    },
  ]
}

const patch: Updater = ({ ref, target }, changes) => {
  const changed = (path: string): boolean => changes.some((change) => isWithin(change.path, path))
  let requestBody = mergePatch(changes, fields)
  if (changed('maintenanceWindow') && !target.maintenanceWindow) requestBody.maintenanceWindow = null
  if (changed('shareSettings')) {
    // Google judges the list of projects by the share type beside it.
    requestBody = withValue(
      requestBody,
      'shareSettings.shareType',
      valueAt(target, 'shareSettings.shareType') ?? 'LOCAL',
    )
  }
  return [
    {
      request: api.patch({ ...groupParams(ref), requestBody }),
      summary: `Change ${listed(changes.map((change) => change.label.toLowerCase()))}`,
    },
  ]
}

async function shrink({ cloud, ref, target, report }: ChangeContext, size: number, surplus: number): Promise<Call[]> {
  const nodes = await nodesOf(cloud, ref)
  const empty = nodes.filter((node) => !node.instances?.length).flatMap((node) => node.name ?? [])
  const holdback = holdbackNodes(target, size)
  if (empty.length - holdback < surplus) {
    const heldBack = holdback > 0 ? `, and ${holdback} must stay empty for maintenance` : ''
    const vms = vmNames(nodes)
    report.problem(
      'size',
      `Shrinking to ${size} removes ${counted(surplus, 'node')}, but only ${empty.length} of ${nodes.length} can go without stopping a VM${heldBack}. Choose ${nodes.length - empty.length + holdback} or more${vms.length > 0 ? `, or move VMs (${listed(vms)}) first` : ''}.`,
    )
    return []
  }
  const doomed = empty.sort().slice(-surplus)
  return [
    {
      request: api.deleteNodes({ ...groupParams(ref), requestBody: { nodes: doomed } }),
      summary: `Remove ${counted(surplus, 'empty node')}: ${listed(doomed)}`,
    },
  ]
}

const resize: Updater = (context) => {
  const size = numberAt(context.target, 'size') ?? 0
  const additionalNodeCount = size - (numberAt(context.live?.spec, 'size') ?? 0)
  if (additionalNodeCount < 0) return shrink(context, size, -additionalNodeCount)
  return [
    {
      request: api.addNodes({ ...groupParams(context.ref), requestBody: { additionalNodeCount } }),
      summary: `Add ${counted(additionalNodeCount, 'node')}`,
    },
  ]
}

/** Google checks the whole group after each call. New nodes follow the new template, and sizing by hand needs autoscaling off first. */
export const updates: Record<string, Updater> = { patchFirst: patch, setNodeTemplate, patch, resize, patchLast: patch }

export const remove: CallBuilder = ({ ref, target }) => [
  {
    request: api.delete(groupParams(ref)),
    summary: `Delete node group ${ref.name}`,
    harm: `Destroys the group and releases its ${counted(numberAt(target, 'size') ?? 0, 'node')}. Google may not have the same hosts again.`,
    effect: { exists: false },
  },
]
