import type { Fault, FaultRequest } from '@/emulator/control/schemas'
import type { Actor } from '@/lib/common/actor'
import { AppError } from '@/lib/common/errors'
import type { HttpCall } from '@/lib/common/google'
import type { Json } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { quoted } from '@/lib/common/words'
import { checkedRef, projectFault } from '@/lib/resources/manifest/address'
import type { Runtime } from '@/lib/runtime'
import { requireAccess, visibleProjects } from './access'

const TIMEOUT_MS = 10_000

async function control<Answer>(
  { settings: { target } }: Runtime,
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  if (target.type !== 'emulator') throw new AppError('not_found', 'This console is not running on the emulator.')
  const response = await fetch(new URL(`/emulator/v1/${path}`, target.endpoint), {
    method,
    headers: { authorization: 'Bearer console' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new AppError('unavailable', `The emulator at ${target.endpoint} did not answer. Check that it is running.`)
  })
  const answer = (await response.json().catch(() => null)) as Json
  if (response.ok && answer !== null) return answer as Answer
  throw new AppError(
    'bad_request',
    textAt(answer, 'error.message') ?? `${target.endpoint} has no emulator's control API.`,
  )
}

/** What strikes every project is for those who aren't limited to some. */
function requireReach(runtime: Runtime, actor: Actor, project: string | undefined): void {
  requireAccess(runtime, actor, 'operator', project ? [project] : [])
  if (!project && actor.role !== 'admin' && actor.projects) {
    throw new AppError('forbidden', 'This would affect every project, and your access is limited to some.')
  }
}

export async function listFaults(runtime: Runtime, actor: Actor): Promise<Fault[]> {
  requireAccess(runtime, actor, 'viewer')
  const visible = visibleProjects(runtime, actor)
  const { items } = await control<{ items: Fault[] }>(runtime, 'GET', 'faults')
  return items.filter(({ project }) => !project || !visible || visible.includes(project))
}

export async function arrangeFault(runtime: Runtime, actor: Actor, fault: FaultRequest): Promise<Fault> {
  requireReach(runtime, actor, fault.project)
  const mistake = fault.project && projectFault(fault.project)
  if (mistake) throw new AppError('bad_request', mistake)
  return control(runtime, 'POST', 'faults', fault)
}

/** Clears those of the ids that are still arranged. */
export async function clearFaults(runtime: Runtime, actor: Actor, ids: readonly string[]): Promise<void> {
  requireAccess(runtime, actor, 'operator')
  const faults = (await listFaults(runtime, actor)).filter(({ id }) => ids.includes(id))
  for (const { project } of faults) requireReach(runtime, actor, project)
  for (const { id } of faults) await control(runtime, 'DELETE', `faults/${id}`)
}

export async function getLatency(runtime: Runtime, actor: Actor): Promise<number> {
  requireAccess(runtime, actor, 'viewer')
  return (await control<{ ms: number }>(runtime, 'GET', 'latency')).ms
}

export async function setLatency(runtime: Runtime, actor: Actor, ms: number): Promise<void> {
  requireReach(runtime, actor, undefined)
  await control(runtime, 'PUT', 'latency', { ms })
}

/** Changes a resource behind the console's back. Answers with the call that the colleague made. */
export async function editAsColleague(
  runtime: Runtime,
  actor: Actor,
  id: string,
): Promise<Pick<HttpCall, 'method' | 'path' | 'body'>> {
  const ref = checkedRef(id)
  requireAccess(runtime, actor, 'operator', ref ? [ref.project] : [])
  if (!ref) throw new AppError('bad_request', `${quoted(id)} is not a resource's id. Choose one from the list.`)
  return (await control<{ call: HttpCall }>(runtime, 'POST', 'edits', { id: ref.id })).call
}
