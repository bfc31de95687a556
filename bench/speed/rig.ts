import type { ConsoleApi } from '@/e2e/support/api'
import type { Server } from '@/e2e/support/server'
import type { LoggedRequest } from '@/emulator/control/schemas'
import type { TestEmulator } from '@/test/support/emulator'
import { median } from '../measuring'
import type { Tofu } from './tofu'

export const LATENCY_MS = 50

/** One emulator, with a running console and OpenTofu pointed at it. */
export interface Rig {
  cloud: TestEmulator
  server: Server
  api: ConsoleApi
  tofu: Tofu
  folder: string
}

export interface Result {
  measure: string
  plumbline: string
  other: string
  ratio: string
  target: string
  met: boolean
}

export async function medianOf(samples: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = []
  while (values.length < samples) values.push(await measure())
  return median(values)
}

export function inWords(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(ms < 100_000 ? 1 : 0)} s`
}

export function besideTofu(measure: string, ours: number, theirs: number, target: number): Result {
  const ratio = theirs / ours
  return {
    measure,
    plumbline: inWords(ours),
    other: `OpenTofu ${inWords(theirs)}`,
    ratio: `${ratio.toFixed(1)}×`,
    target: `${target}×`,
    met: ratio >= target,
  }
}

/** Set-up is not measured, so it goes without the added latency. */
export async function withoutLatency({ cloud }: Pick<Rig, 'cloud'>, work: () => Promise<unknown>): Promise<void> {
  await cloud.call('PUT', '/emulator/v1/latency', { ms: 0 })
  await work()
  await cloud.call('PUT', '/emulator/v1/latency', { ms: LATENCY_MS })
}

/** The requests about a project that the emulator gets during the work. */
export async function requestsDuring(
  { cloud }: Rig,
  project: string,
  work: () => Promise<unknown>,
): Promise<LoggedRequest[]> {
  await cloud.raw('DELETE', '/emulator/v1/requests')
  await work()
  return ((await cloud.get(`/emulator/v1/requests?project=${project}`)) as { items: LoggedRequest[] }).items
}

export async function operationsTake({ cloud }: Rig, project: string, durationMs: number): Promise<void> {
  await cloud.arrange({ kind: 'slow-operation', project, durationMs })
}
