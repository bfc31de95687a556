import { vi } from 'vitest'
import type { Run } from '@/lib/common/run'
import type { Timing } from '@/lib/engine/run/timing'
import { getRun } from '@/lib/services/runs'
import type { TestConsole } from './console'
import { manifestsIn, type Manifests } from './manifests'

/** The real waits, shrunk. */
export const QUICK: Partial<Timing> = {
  backoff: { firstMs: 10, longestMs: 50 },
  settleMs: 30,
  rereadMs: [10, 20],
}

/** A new project with a node group of one node. */
export async function projectWithGroup(app: TestConsole): Promise<Manifests> {
  const manifests = manifestsIn(app.newProject())
  await app.converge([manifests.template(), manifests.group({ nodeTemplate: 'n2-80', initialSize: 1 })])
  return manifests
}

export function eventually<Value>(probe: () => Promise<Value | false | undefined>): Promise<Value> {
  return vi.waitUntil(probe, { timeout: 60_000, interval: 20 }) as Promise<Value>
}

/** The run, once it is as the test wants it. */
export function runWhen(app: TestConsole, { id }: Run, isReady: (run: Run) => unknown): Promise<Run> {
  return eventually(async () => {
    const run = await getRun(app.runtime, app.actor, id)
    return Boolean(isReady(run)) && run
  })
}

export function statusesOf(run: Run): string[] {
  return run.steps.map(({ status }) => status)
}

/** What became of each write of a plan at Google: `applied`, `refused` or `repeated`. */
export async function effectsOf(app: Pick<TestConsole, 'cloud'>, plan: { id: string }): Promise<string[]> {
  return (await app.cloud.writes()).filter(({ reason }) => reason?.includes(plan.id)).map(({ effect }) => effect)
}
