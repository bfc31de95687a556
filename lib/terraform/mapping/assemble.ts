import type { Hints } from '@/lib/common/hints'
import type { JsonObject } from '@/lib/common/json'
import { flagAt, isWithin, listAt, objectsAt, textAt, without } from '@/lib/common/paths'
import { DEFAULT_POOL } from '@/lib/resources/gke/api'
import { lastSegment, regionOf } from '@/lib/resources/model/ref'
import type { Diagnostics } from '../diagnostics'
import { clusterTable } from '../tables/cluster'
import { nodePoolTable } from '../tables/node-pool'
import { attachmentTables, resourcePolicyTable } from '../tables/resource-policy'
import { below } from './fields'
import { locate } from './read-block'
import { ADDRESS_KEYS, type Draft, type ResourceTable } from './table'

/**
 * Terraform and manifests cut resources differently. An attachment belongs to its policy's manifest, and a pool
 * without a fixed name to its cluster's; a cluster's default pool becomes an entry of its `nodePools` when needed.
 */
export function assemble(drafts: Draft[], diagnostics: Diagnostics): Draft[] {
  const isAttachment = ({ table }: Draft): boolean => attachmentTables.includes(table)
  const isUnnamedPool = ({ table, values }: Draft): boolean => table === nodePoolTable && !values.name
  const result = drafts.filter((draft) => !isAttachment(draft) && !isUnnamedPool(draft))
  const keyOf = (table: ResourceTable, { project, location, name }: JsonObject): string =>
    JSON.stringify([table.kind, project, location, name])
  const byKey = new Map(result.map((draft) => [keyOf(draft.table, draft.values), draft]))
  const hostOf = (guest: Draft, table: ResourceTable, values: JsonObject): Draft => {
    let host = byKey.get(keyOf(table, values))
    if (!host) {
      host = {
        table,
        values,
        hints: { mustExist: true },
        sources: new Map([...guest.sources].filter(([path]) => path === '')),
      }
      byKey.set(keyOf(table, values), host)
      result.push(host)
    }
    return host
  }

  const clusters = result.filter(({ table }) => table === clusterTable)
  for (const cluster of clusters) settleDefaultPool(cluster, diagnostics)
  for (const draft of drafts) {
    const { project, location, name, cluster, disk } = draft.values
    if (isAttachment(draft)) {
      if (typeof name !== 'string' || typeof disk !== 'string')
        diagnostics.problem(draft.sources.get(''), "An attachment needs the policy's name and a disk.")
      else
        attach(
          draft,
          hostOf(draft, resourcePolicyTable, {
            project,
            location: regionOf(String(location)),
            name: lastSegment(name),
          }),
        )
    } else if (isUnnamedPool(draft)) {
      if (cluster) addPool(draft, hostOf(draft, clusterTable, { project, location, name: cluster }))
      else diagnostics.problem(draft.sources.get(''), 'A pool needs a cluster.')
    }
  }
  clusters.filter(needsDefaultPoolListed).forEach(listDefaultPool)
  return result
}

/** Appends to a list that leaves the live list's other entries alone, and gives the new entry's path. */
function append(host: Draft, path: string, entry: JsonObject | string): string {
  if (!host.hints.addsTo?.some((list) => list.path === path)) (host.hints.addsTo ??= []).push({ path })
  const entries = listAt(host.values, path)
  host.values[path] = entries
  return `${path}[${entries.push(entry) - 1}]`
}

function attach({ table, values, sources }: Draft, policy: Draft): void {
  const path = append(
    policy,
    'attachments',
    `${table.location}s/${String(values.location)}/disks/${lastSegment(String(values.disk))}`,
  )
  const source = locate(sources, 'disk')
  if (source) policy.sources.set(path, source)
}

function addPool(pool: Draft, cluster: Draft): void {
  const base = append(cluster, 'nodePools', without(pool.values, ...ADDRESS_KEYS, 'timeouts'))
  carry(pool, cluster, (path) => below(base, path))
  if (pool.hints.protectedBy) (cluster.hints.protectedEntries ??= []).push(base)
}

/** Copies sources and hints from one draft to their new paths in another, or the same. */
function carry(from: Draft, to: Draft, moved: (path: string) => string | undefined): void {
  for (const [path, source] of [...from.sources]) {
    const target = moved(path)
    if (target !== undefined) to.sources.set(target, source)
  }
  const each = <Hint extends { path: string }>(hints: Hint[] = []): Hint[] =>
    hints.flatMap((hint) => (moved(hint.path) === undefined ? [] : [{ ...hint, path: moved(hint.path) }]))
  const added: Required<Pick<Hints, 'creationOnly' | 'liveKeys' | 'leftOut'>> = {
    creationOnly: (from.hints.creationOnly ?? []).flatMap((path) => moved(path) ?? []),
    liveKeys: each(from.hints.liveKeys),
    leftOut: each(from.hints.leftOut),
  }
  ;(to.hints.creationOnly ??= []).push(...added.creationOnly)
  ;(to.hints.liveKeys ??= []).push(...added.liveKeys)
  ;(to.hints.leftOut ??= []).push(...added.leftOut)
}

const DEFAULT_POOL_FIELDS = { nodeConfig: 'config', initialNodeCount: 'initialNodeCount', nodeVersion: 'version' }

/** Google's shorthand for a default pool has no version, and can't stand beside a list of pools. */
function needsDefaultPoolListed({ values }: Draft): boolean {
  return (
    values.nodeVersion !== undefined ||
    (listAt(values, 'nodePools').length > 0 && (values.nodeConfig ?? values.initialNodeCount) !== undefined)
  )
}

function listDefaultPool(cluster: Draft): void {
  const isRemoved = cluster.hints.addsTo?.some(({ removes }) => removes)
  const fields = Object.entries(DEFAULT_POOL_FIELDS)
  const entry = Object.fromEntries(
    fields.flatMap(([from, to]) => (cluster.values[from] === undefined ? [] : [[to, cluster.values[from]]])),
  )
  cluster.values = without(cluster.values, ...Object.keys(DEFAULT_POOL_FIELDS))
  if (isRemoved) return
  const base = append(cluster, 'nodePools', { name: DEFAULT_POOL, ...entry })
  ;(cluster.hints.whileTheyExist ??= []).push(base)
  carry(cluster, cluster, (path) => {
    const [from, to] = fields.find(([key]) => isWithin(path, key)) ?? []
    return from && `${base}.${to}${path.slice(from.length)}`
  })
}

/** Takes one entry out of `nodePools`; the sources and hints of later ones move up. */
function unlistPool(cluster: Draft, index: number): void {
  if (index < 0) return
  const before = { ...cluster }
  cluster.values = { ...cluster.values, nodePools: listAt(cluster.values, 'nodePools').toSpliced(index, 1) }
  cluster.sources = new Map()
  cluster.hints = { protectedBy: before.hints.protectedBy }
  carry(before, cluster, (path) => {
    const position = Number(/^nodePools\[(\d+)\]/.exec(path)?.[1] ?? -1)
    return position === index ? undefined : position > index ? path.replace(`[${position}]`, `[${position - 1}]`) : path
  })
}

function settleDefaultPool(cluster: Draft, diagnostics: Diagnostics): void {
  const removesDefault = flagAt(cluster.values, 'removeDefaultNodePool')
  const version = textAt(cluster.values, 'nodeVersion')
  const pools = objectsAt(cluster.values, 'nodePools')
  const leaveOut = (path: string, message: string): void => {
    if (cluster.values[path] !== undefined) diagnostics.warn(locate(cluster.sources, path), message)
    cluster.values = without(cluster.values, path)
  }
  cluster.values = without(cluster.values, 'removeDefaultNodePool', pools.length === 0 ? 'nodePools' : '')

  if (removesDefault) {
    leaveOut(
      'nodeVersion',
      "node_version is left out: it is the default pool's, which remove_default_node_pool removes.",
    )
    cluster.values = { ...cluster.values, nodePools: pools }
    unlistPool(
      cluster,
      pools.findIndex(({ name }) => name === DEFAULT_POOL),
    )
    const source = cluster.sources.get('removeDefaultNodePool')
    if (source && pools.length === 0) cluster.sources.set('nodePools', source)
    // They describe only the pool that GKE makes with the cluster and that is then removed.
    ;(cluster.hints.creationOnly ??= []).push('nodeConfig', 'initialNodeCount')
    const removes = cluster.hints.creationOnly?.includes('removeDefaultNodePool') ? [] : [DEFAULT_POOL]
    cluster.hints.addsTo = [{ path: 'nodePools', removes }]
  } else if (pools.length > 0) {
    const defaultPool = pools.find(({ name }) => name === DEFAULT_POOL)
    if (defaultPool && version) {
      defaultPool.version ??= version
      cluster.values = without(cluster.values, 'nodeVersion')
    }
    leaveOut(
      'nodeVersion',
      "node_version is left out: it is the default pool's, and no node_pool block is named default-pool. Set version in each block.",
    )
    for (const [path, name] of [
      ['nodeConfig', 'node_config'],
      ['initialNodeCount', 'initial_node_count'],
    ] as const) {
      leaveOut(
        path,
        `${name} is left out: it describes a default pool, and the node_pool blocks take that pool's place.`,
      )
    }
    cluster.hints.addsTo = [{ path: 'nodePools', warn: true }]
  } else if (flagAt(cluster.values, 'autopilot.enabled')) {
    leaveOut('nodeVersion', 'node_version is left out: Autopilot decides the version of its nodes.')
  } else if (version && !cluster.values.minMasterVersion) {
    // The provider of 2017 started the control plane on it too, and a pool cannot be ahead of that.
    cluster.values.initialClusterVersion = version
    const source = cluster.sources.get('nodeVersion')
    if (source) cluster.sources.set('initialClusterVersion', source)
  }
  if (cluster.hints.protectedBy === 'prevent_destroy')
    cluster.hints.protectedEntries = listAt(cluster.values, 'nodePools').map((_, index) => `nodePools[${index}]`)
}
