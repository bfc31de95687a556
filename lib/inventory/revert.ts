import { isObject, sameJson, type Json, type JsonObject } from '@/lib/common/json'
import { numberAt, textsAt, valueAt } from '@/lib/common/paths'
import type { FieldChange } from '@/lib/common/plan'
import type { Problem } from '@/lib/common/problem'
import { listed } from '@/lib/common/words'
import type { PlannedChange } from '@/lib/engine/planned'
import { compareSpecs } from '@/lib/resources/model/compare'
import type { Ref } from '@/lib/resources/model/ref'
import { resultingSize } from '@/lib/resources/node-group/nodes'
import { kindNamed } from '@/lib/resources/registry'
import type { Outcome } from './drift/outcomes'
import { childPaths, reversed, specSetting } from './drift/specs'
import { portableSpec } from './manifests'
import { holderOf } from './site'

/** What to ask of one resource. Without a spec it is to go, together with the attachments in `detaches`. */
export interface Undo {
  ref: Ref
  spec?: JsonObject
  detaches?: string[]
}

export interface Reversal {
  undos: Undo[]
  /** What can't come back. */
  warnings: Problem[]
}

/** What goes with a resource of each kind, and doesn't return with its settings. */
const LOST_WITH: Partial<Record<string, string>> = {
  Cluster: 'its workloads and the data in them, its endpoint and its certificates',
  NodePool: 'its old nodes and whatever was stored on them',
  NodeGroup: 'its physical servers, to which licences may be bound',
  ResourcePolicy: 'whatever it would have done meanwhile',
  PatchDeployment: 'the runs that it has missed',
}

type Warn = (message: string, path?: string) => void

function shown(value: Json | undefined): string {
  return typeof value === 'object' ? 'as it is' : `at ${String(value)}`
}

/** The fields that can be set back, without destroying what the run only updated. */
function fieldsToUndo(change: PlannedChange, live: JsonObject, warn: Warn): FieldChange[] {
  const { name, action, target = {}, live: original = {} } = change
  const kind = kindNamed(change.kind)
  const undo = change.fields.map(reversed)
  const { differences } = compareSpecs(kind, live, specSetting(undo, original))
  const sinceRun = compareSpecs(kind, live, specSetting(change.fields, target)).differences.map(
    (one) => one.change.path,
  )
  return undo.filter(({ path, label, after }) => {
    const now = valueAt(live, path)
    const rule = differences.find((one) => one.change.path === path)?.rule
    const isUpgrade = /version$/i.test(path) && action === 'update' && !rule && !sameJson(now, after)
    if (isUpgrade) warn(`A version upgrade can't be undone, so ${name} stays ${shown(now)}.`, path)
    if (rule?.by === 'never') warn(`${label} can't come back, and stays ${shown(now)}. ${rule.reason}`, path)
    const wouldDestroy = rule?.by === 'replace' && action === 'update'
    if (wouldDestroy) warn(`${label} can't come back without replacing ${name}, so it stays ${shown(now)}.`, path)
    if (isUpgrade || wouldDestroy || rule?.by === 'never') return false
    if (rule && sinceRun.includes(path))
      warn(`${label} is not as the run was to leave it. This sets it back all the same.`, path)
    return true
  })
}

/** A higher minimum makes Google add nodes, which is none of the run's fields and stays when the minimum goes. */
function sizeToUndo({ kind, live = {}, target = {} }: PlannedChange): JsonObject {
  const hasGrown = kind === 'NodeGroup' && resultingSize(target) > (numberAt(target, 'size') ?? 0)
  return hasGrown ? { size: live.size } : {}
}

function undoOf({ change, done }: Outcome, live: JsonObject | undefined, warn: Warn): Undo | undefined {
  const { ref, name, action, live: original = {} } = change
  if (action === 'run')
    return void warn(`${listed(change.calls.map(({ summary }) => `“${summary}”`))} can't be undone.`)
  if (action === 'create') return { ref, detaches: textsAt(change.target, 'attachments') }
  const isHalfReplaced = action === 'replace' && done === 'partly'
  if (!live && action !== 'delete' && !isHalfReplaced)
    return void warn(`${name} has been deleted since, so there is nothing to set back.`)

  const lost = LOST_WITH[change.kind]
  const wasDestroyed = action !== 'update' && (!live || done === 'wholly')
  if (wasDestroyed && lost) warn(`${name} gets its settings back, but ${lost} can't come back.`)
  const whole = portableSpec(ref, original)
  if (!live || action === 'delete') return { ref, spec: whole }
  const kept =
    action === 'replace'
      ? [
          ...childPaths(kindNamed(ref.kind)).filter((path) => change.expected?.[path]),
          ...(isHalfReplaced ? ['attachments'] : []),
        ]
      : []
  const inside = kept.flatMap((path) => (whole[path] ? [[path, whole[path]] as const] : []))
  const fields = specSetting(fieldsToUndo(change, live, warn), original)
  return { ref, spec: { ...Object.fromEntries(inside), ...sizeToUndo(change), ...fields } }
}

/** What undoes the changes that a run made or began. `lives` has the present spec of each that exists. */
export function reversalOf(outcomes: readonly Outcome[], lives: ReadonlyMap<string, JsonObject>): Reversal {
  const warnings: Problem[] = []
  const undos = outcomes.flatMap((outcome) => {
    const { id: resource } = outcome.change
    const warn: Warn = (message, path) => warnings.push({ message, resource, ...(path && { path: `spec.${path}` }) })
    return undoOf(outcome, lives.get(resource), warn) ?? []
  })
  // A cluster that goes, or that comes back with its list of pools, speaks for those.
  const speaksForAll = ({ ref, spec }: Undo): boolean =>
    !spec || childPaths(kindNamed(ref.kind)).some((path) => Array.isArray(spec[path]))
  const holders = new Set(undos.filter(speaksForAll).map(({ ref }) => ref.id))
  return { undos: undos.filter(({ ref }) => !holders.has(holderOf(ref) ?? '')), warnings }
}

function withoutPlaces(value: Json | undefined, at: string, refused: ReadonlySet<string>): Json | undefined {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      refused.has(`${at}[${index}]`) ? [] : [withoutPlaces(item, `${at}[${index}]`, refused) ?? null],
    )
  }
  if (!isObject(value)) return value
  const kept = Object.entries(value).filter(([key]) => !refused.has(`${at}.${key}`))
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutPlaces(item, `${at}.${key}`, refused)]))
}

/** The reversal less the values that planning refused, such as a version no longer on offer. Unset if others remain. */
export function withoutRefused({ undos, warnings }: Reversal, problems: readonly Problem[]): Reversal | undefined {
  if (!problems.every(({ path, resource }) => resource && path?.startsWith('spec.'))) return undefined
  const fewer = undos.map((undo) => {
    const refused = new Set(problems.flatMap(({ resource, path }) => (resource === undo.ref.id && path) || []))
    return { ...undo, spec: withoutPlaces(undo.spec, 'spec', refused) as JsonObject | undefined }
  })
  const losses = problems.map((problem) => ({
    ...problem,
    message: `${problem.path?.replace('spec.', '')} can't come back. ${problem.message}`,
  }))
  return { undos: fewer, warnings: [...warnings, ...losses] }
}
