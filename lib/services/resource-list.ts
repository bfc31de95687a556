import type { Actor } from '@/lib/common/actor'
import { invalid, isAppError } from '@/lib/common/errors'
import type { FieldChange } from '@/lib/common/plan'
import type { Problem } from '@/lib/common/problem'
import { quoted } from '@/lib/common/words'
import { projectFault } from '@/lib/resources/manifest/address'
import { observe } from '@/lib/resources/model/canonical'
import type { Health, LiveResource } from '@/lib/resources/model/kind'
import type { Ref } from '@/lib/resources/model/ref'
import { findKind, KINDS } from '@/lib/resources/registry'
import type { Runtime } from '@/lib/runtime'
import { requireAccess } from './access'
import { cloudFor } from './cloud'
import { listProjects } from './resources'

export interface ResourceQuery {
  project?: string
  kind?: string
  q?: string
  refresh?: boolean
  pageSize?: number
  pageToken?: string
}

export interface ResourceItem extends Ref, Pick<LiveResource, 'spec' | 'status'> {
  health: Health
  drift: FieldChange[]
}

export interface ResourcePage {
  items: ResourceItem[]
  nextPageToken?: string
  warnings: Problem[]
}

export async function listResources(runtime: Runtime, actor: Actor, query: ResourceQuery): Promise<ResourcePage> {
  const { project, q = '', pageSize = 100, pageToken = '' } = query
  requireAccess(runtime, actor, 'viewer', project ? [project] : [])
  const fault = project && projectFault(project)
  if (fault) throw invalid([{ path: 'project', message: fault }])
  const only = query.kind ? findKind(query.kind) : undefined
  if (query.kind && !only) throw invalid([{ path: 'kind', message: `There is no kind ${quoted(query.kind)}.` }])
  const projects = project ? [project] : (await listProjects(runtime, actor)).map(({ id }) => id)
  const cloud = cloudFor(runtime, actor)
  const warnings: Problem[] = []
  const found = projects.flatMap((id) =>
    (only ? [only] : KINDS).map(async (kind) => {
      try {
        const { sightings, unreachable } = await kind.list(cloud, id)
        for (const place of unreachable) warnings.push({ message: `${place} didn't answer for ${id}.` })
        return sightings.map((sighting) => observe(kind, sighting))
      } catch (error) {
        if (!isAppError(error)) throw error
        warnings.push({ message: error.message })
        return []
      }
    }),
  )
  const items = (await Promise.all(found))
    .flat()
    .map(({ ref, spec, status, health }) => ({ ...ref, spec, status, health, drift: [] }))
    .filter(({ id, name }) => name.includes(q.toLowerCase()) && id > pageToken)
    .sort((a, b) => (a.id < b.id ? -1 : 1))
  const page = items.slice(0, pageSize)
  return { items: page, nextPageToken: items.length > pageSize ? page.at(-1)?.id : undefined, warnings }
}
