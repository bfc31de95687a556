import type { Actor } from '@/lib/common/actor'
import { AppError } from '@/lib/common/errors'
import { quoted } from '@/lib/common/words'
import { checkedRef } from '@/lib/resources/manifest/address'
import type { Kind } from '@/lib/resources/model/kind'
import type { Ref } from '@/lib/resources/model/ref'
import { nodeGroup } from '@/lib/resources/node-group'
import { nodesOf } from '@/lib/resources/node-group/nodes'
import { usageOf, type NodeUsage } from '@/lib/resources/node-group/usage'
import { nodeTemplate } from '@/lib/resources/node-template'
import { groupsUsing } from '@/lib/resources/node-template/checks'
import type { Runtime } from '@/lib/runtime'
import { requireAccess } from './access'
import { cloudFor } from './cloud'

function visibleRef(runtime: Runtime, actor: Actor, kind: Kind, id: string): Ref {
  const ref = checkedRef(id)
  requireAccess(runtime, actor, 'viewer', ref ? [ref.project] : [])
  if (ref?.kind !== kind.name) throw new AppError('not_found', `${quoted(id)} is not a ${kind.label.toLowerCase()}.`)
  return ref
}

/** A group's nodes with what runs on each, read from Google now. */
export async function listNodes(runtime: Runtime, actor: Actor, groupId: string): Promise<NodeUsage[]> {
  const nodes = await nodesOf(cloudFor(runtime, actor), visibleRef(runtime, actor, nodeGroup, groupId))
  return nodes.map(usageOf).sort((a, b) => a.name.localeCompare(b.name))
}

export async function listTemplateUsers(
  runtime: Runtime,
  actor: Actor,
  templateId: string,
): ReturnType<typeof groupsUsing> {
  return groupsUsing(cloudFor(runtime, actor), visibleRef(runtime, actor, nodeTemplate, templateId))
}
