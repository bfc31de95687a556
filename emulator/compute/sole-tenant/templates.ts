import { nodeTypesIn, seriesOf, type NodeType } from '../catalog/node-types'
import { defineDelete, defineInsert } from '../changes'
import { NODE_GROUPS, NODE_TEMPLATES, type NodeTemplate } from '../collections'
import { readRoutes, testPermissionsRoutes } from '../lists'
import { zonesOf } from '../locations'
import { checkResource, inUse, invalid, required } from '../refusals'
import type { ComputePart } from '../routing'
import { identity, idOf, lastSegment, stored } from '../store'
import { templateBody } from './schemas'

const OVERCOMMIT_SERIES = ['n1', 'n2', 'n2d', 'n4', 'n4a']

/** A node takes all the GPUs of its server, so the count follows from the type. */
const GPUS = new Map([
  ['nvidia-tesla-t4', { series: 'n1', count: 4 }],
  ['nvidia-tesla-p4', { series: 'n1', count: 4 }],
  ['nvidia-tesla-v100', { series: 'n1', count: 8 }],
  ['nvidia-l4', { series: 'g2', count: 8 }],
])

/** The type of node that the template makes in a zone, if the zone offers one. */
export function nodeTypeFor(
  { nodeType, nodeTypeFlexibility: wanted }: NodeTemplate,
  zone: string,
): NodeType | undefined {
  const allows = (text: string | undefined, amount: number): boolean =>
    !text || text === 'any' || Number(text) === amount
  return nodeTypesIn(zone).find((type) =>
    nodeType ? type.name === nodeType : allows(wanted?.cpus, type.guestCpus) && allows(wanted?.memory, type.memoryMb),
  )
}

function checkTemplate(template: NodeTemplate, region: string): void {
  const { nodeType, nodeTypeFlexibility, cpuOvercommitType, accelerators = [] } = template
  if (!nodeType && !nodeTypeFlexibility) throw required('resource.nodeType')
  if (!nodeType) return
  if (nodeTypeFlexibility)
    throw invalid('resource.nodeType', nodeType, 'Cannot be set together with nodeTypeFlexibility.')
  if (!zonesOf(region).some((zone) => nodeTypeFor(template, zone))) {
    throw invalid('resource.nodeType', nodeType, `No zone of region '${region}' offers this node type.`)
  }
  const series = seriesOf(nodeType)
  if (cpuOvercommitType === 'ENABLED' && !OVERCOMMIT_SERIES.includes(series)) {
    throw invalid(
      'resource.cpuOvercommitType',
      'ENABLED',
      `CPU overcommit is not supported on node type '${nodeType}'.`,
    )
  }
  for (const [index, { acceleratorType, acceleratorCount }] of accelerators.entries()) {
    const gpu = GPUS.get(lastSegment(acceleratorType))
    if (gpu && (gpu.series !== series || gpu.count !== acceleratorCount)) {
      const why = `This accelerator comes only as ${gpu.count} on a node of series ${gpu.series}.`
      throw invalid(`resource.accelerators[${index}]`, acceleratorType, why)
    }
  }
}

export const nodeTemplates: ComputePart[] = [
  { routes: [...readRoutes(NODE_TEMPLATES), ...testPermissionsRoutes(NODE_TEMPLATES)] },
  defineInsert(NODE_TEMPLATES, {
    usualMs: 1000,
    build: (call) => {
      const body = checkResource(templateBody, call.body)
      const item = { ...body, ...identity(call, NODE_TEMPLATES, call.scope, body.name), status: 'CREATING' }
      checkTemplate(item, lastSegment(call.scope))
      return { item, data: undefined }
    },
  }),
  defineDelete(NODE_TEMPLATES, {
    usualMs: 1000,
    requireUnused: ({ project }, template) => {
      const user = stored(project, NODE_GROUPS).find(({ nodeTemplate }) => nodeTemplate === template.selfLink)
      if (user) throw inUse('node_template', idOf(template), idOf(user))
    },
  }),
]
