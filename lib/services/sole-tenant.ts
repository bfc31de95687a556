import type { Actor } from '@/lib/common/actor'
import { nodeGroup } from '@/lib/resources/node-group'
import { nodesOf } from '@/lib/resources/node-group/nodes'
import { usageOf, type NodeUsage } from '@/lib/resources/node-group/usage'
import { nodeTemplate } from '@/lib/resources/node-template'
import { groupsUsing } from '@/lib/resources/node-template/checks'
import type { Runtime } from '@/lib/runtime'
import { cloudFor } from './cloud'
import { visibleRef } from './visible-ref'

/** A group's nodes with what runs on each, the fullest first, read from Google now. */
export async function listNodes(runtime: Runtime, actor: Actor, groupId: string): Promise<NodeUsage[]> {
  const nodes = await nodesOf(cloudFor(runtime, actor), visibleRef(runtime, actor, nodeGroup, groupId))
  return nodes.map(usageOf).sort((a, b) => b.used.cpus - a.used.cpus || a.name.localeCompare(b.name))
}

export async function listTemplateUsers(
  runtime: Runtime,
  actor: Actor,
  templateId: string,
): ReturnType<typeof groupsUsing> {
  return groupsUsing(cloudFor(runtime, actor), visibleRef(runtime, actor, nodeTemplate, templateId))
}
