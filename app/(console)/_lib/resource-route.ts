import { notFound } from 'next/navigation'
import type { Crumb } from '@/components/ui/page'
import { isObject, type JsonObject } from '@/lib/common/json'
import { routes } from '@/lib/common/routes'
import { checkedRef } from '@/lib/resources/manifest/address'
import type { Kind } from '@/lib/resources/model/kind'
import { parentId, type Ref } from '@/lib/resources/model/ref'
import { kindNamed } from '@/lib/resources/registry'

/** The resource that a URL's segments name, or else the "not found" page. */
export function resourceAt(segments: string[]): { ref: Ref; kind: Kind } {
  // Next leaves segments encoded, and a colon is all that an id can hold that needs it.
  const ref = checkedRef(segments.join('/').replace(/%3A/gi, ':')) ?? notFound()
  return { ref, kind: kindNamed(ref.kind) }
}

/** The pages above a resource: its list, or its parent's list and its parent. */
export function crumbsAbove(kind: Kind, ref: Ref): Crumb[] {
  const { parent } = kind.identity
  const listed = parent ? kindNamed(parent.kind) : kind
  const holder = parentId(kind.identity, ref)
  return [
    { label: listed.plural, href: routes.list(listed, { project: ref.project }) },
    ...(holder && ref.parent ? [{ label: ref.parent, href: routes.resource(holder) }] : []),
  ]
}

export function crumbsThrough(kind: Kind, ref: Ref): Crumb[] {
  return [...crumbsAbove(kind, ref), { label: ref.name, href: routes.resource(ref.id) }]
}

export function placeInWords({ project, location }: Ref): string {
  return location ? `${project} · ${location}` : project
}

/** The `spec` that a link fills a form with. `isBroken`: there is one, and it can't be read. */
export function linkedSpec(text: string | undefined): { spec?: JsonObject; isBroken: boolean } {
  if (text === undefined) return { isBroken: false }
  try {
    const spec: unknown = JSON.parse(text)
    return isObject(spec) ? { spec, isBroken: false } : { isBroken: true }
  } catch {
    return { isBroken: true }
  }
}
