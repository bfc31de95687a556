import { z } from 'zod'
import type { Context } from '../../core/api'
import { int32 } from '../../core/body'
import { DAY_MS, HOUR_MS } from '../../core/time'
import { defineAction } from '../changes'
import { INSTANCES, NODE_GROUPS, type NodeGroup } from '../collections'
import { timestamp } from '../fields'
import { listAnswer } from '../lists'
import { badRequest, checkResource, inUse, invalid } from '../refusals'
import { computeRoute, type ComputePart } from '../routing'
import { findByLink, get, idOf } from '../store'
import { holdbackOf, isEmpty, nodesOf, presentNode, type Node } from './nodes'
import { checkSize, growBy, newServerId, setNodes } from './sizing'

const MAINTENANCE_NOTICE_MS = 28 * DAY_MS

const nodeNames = z.array(z.string()).min(1, 'Must name at least one node.')

function namedNodes({ project }: Context, group: NodeGroup, names: string[]): Node[] {
  return [...new Set(names)].map((name) => {
    const node = nodesOf(project, group).find((candidate) => candidate.name === name)
    if (!node) throw invalid('resource.nodes', name, `The node group '${group.name}' has no such node.`)
    return node
  })
}

function refuseUnderAutoscaler({ name, autoscalingPolicy: { mode } }: NodeGroup, refusedModes: string[]): void {
  if (refusedModes.includes(mode)) {
    throw badRequest(
      `The size of node group '${name}' is managed by its autoscaler (${mode}). Turn the autoscaler off first.`,
    )
  }
}

function nodesLeftWithout(context: Context, group: NodeGroup, names: string[]): Node[] {
  for (const { name, tenants } of namedNodes(context, group, names)) {
    if (tenants[0]) throw inUse('node', `${idOf(group)}/nodes/${name}`, idOf({ selfLink: tenants[0].instance }))
  }
  const left = nodesOf(context.project, group).filter(({ name }) => !names.includes(name))
  checkSize(context, group, left.length)
  if (left.filter(isEmpty).length < holdbackOf(group, left.length)) {
    throw badRequest(
      `The node group '${group.name}' holds these nodes back for live migration; they cannot be deleted.`,
    )
  }
  return left
}

/** What a maintenance event does to one node under the group's policy. */
function maintain(context: Context, group: NodeGroup, node: Node): void {
  delete node.upcomingMaintenance
  for (const { instance } of node.tenants) {
    const vm = findByLink(context, INSTANCES, instance)
    if (vm?.scheduling.onHostMaintenance === 'TERMINATE') vm.lastStartTimestamp = timestamp(context.now)
  }
  if (group.maintenancePolicy === 'DEFAULT') node.serverId = newServerId()
  if (group.maintenancePolicy !== 'MIGRATE_WITHIN_NODE_GROUP') return
  const spare = nodesOf(context.project, group).find(
    (other) => other !== node && isEmpty(other) && other.type.id === node.type.id,
  )
  spare?.tenants.push(...node.tenants.splice(0))
}

function announceMaintenance(node: Node, startsAt: number, latestStart = timestamp(startsAt)): void {
  node.upcomingMaintenance = {
    type: 'SCHEDULED',
    maintenanceStatus: 'PENDING',
    canReschedule: true,
    windowStartTime: timestamp(startsAt),
    windowEndTime: timestamp(startsAt + 4 * HOUR_MS),
    latestWindowStartTime: latestStart,
  }
}

const listNodes = computeRoute(
  'POST',
  'zones',
  '/nodeGroups/{name}/listNodes',
  { permissions: ['nodeGroups.get'], readOnly: true },
  (call) => {
    const group = get(call.project, NODE_GROUPS, call.scope, call.name)
    const nodes = nodesOf(call.project, group).map(presentNode)
    return listAnswer(call, 'compute#nodeGroupsListNodes', `nodeGroups/${group.name}/listNodes`, nodes)
  },
)

const addNodes = defineAction(NODE_GROUPS, {
  verb: 'addNodes',
  usualMs: 5000,
  accept: (call, group) => {
    const request = z.strictObject({ additionalNodeCount: int32.pipe(z.number().min(1, 'Must be greater than 0.')) })
    const { additionalNodeCount } = checkResource(request, call.body)
    refuseUnderAutoscaler(group, ['ON', 'ONLY_SCALE_OUT'])
    checkSize(call, group, group.size + additionalNodeCount)
    return additionalNodeCount
  },
  finish: growBy,
})

const deleteNodes = defineAction(NODE_GROUPS, {
  verb: 'deleteNodes',
  usualMs: 4000,
  accept: (call, group) => {
    const { nodes } = checkResource(z.strictObject({ nodes: nodeNames }), call.body)
    refuseUnderAutoscaler(group, ['ON'])
    nodesLeftWithout(call, group, nodes)
    return nodes
  },
  finish: (context, group, names) => setNodes(context, group, nodesLeftWithout(context, group, names)),
})

const simulateMaintenanceEvent = defineAction(NODE_GROUPS, {
  verb: 'simulateMaintenanceEvent',
  usualMs: 6000,
  accept: (call, group) => {
    const { nodes = [] } = checkResource(z.strictObject({ nodes: z.array(z.string()).optional() }), call.body)
    return (nodes.length > 0 ? namedNodes(call, group, nodes) : nodesOf(call.project, group)).map(({ name }) => name)
  },
  finish: (context, group, names) => {
    for (const node of namedNodes(context, group, names)) {
      if (group.maintenanceInterval === 'RECURRENT') announceMaintenance(node, context.now + MAINTENANCE_NOTICE_MS)
      else maintain(context, group, node)
    }
  },
})

const performMaintenance = defineAction(NODE_GROUPS, {
  verb: 'performMaintenance',
  usualMs: 4000,
  accept: (call, group) => {
    const request = z.strictObject({ nodes: nodeNames, startTime: z.iso.datetime({ offset: true }).optional() })
    const { nodes, startTime } = checkResource(request, call.body)
    for (const { name, upcomingMaintenance } of namedNodes(call, group, nodes)) {
      if (!upcomingMaintenance) throw badRequest(`The node '${name}' has no pending maintenance.`)
      if (startTime && Date.parse(startTime) >= Date.parse(upcomingMaintenance.latestWindowStartTime)) {
        throw invalid('resource.startTime', startTime, `Must be before ${upcomingMaintenance.latestWindowStartTime}.`)
      }
    }
    return { nodes, startsAt: startTime ? Date.parse(startTime) : call.now }
  },
  finish: (context, group, { nodes, startsAt }) => {
    for (const node of namedNodes(context, group, nodes)) {
      if (startsAt > context.now) announceMaintenance(node, startsAt, node.upcomingMaintenance?.latestWindowStartTime)
      else maintain(context, group, node)
    }
  },
})

export const nodeActions: ComputePart[] = [
  { routes: [listNodes] },
  addNodes,
  deleteNodes,
  simulateMaintenanceEvent,
  performMaintenance,
]
