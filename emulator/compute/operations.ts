import { randomBytes } from 'node:crypto'
import { STATUS_CODES } from 'node:http'
import type { Context } from '../core/context'
import { numericId } from '../core/ids'
import { defineSlice } from '../core/project'
import { timestamp } from './fields'
import { aggregatedAnswer, listAnswer } from './lists'
import { notFound } from './refusals'
import { computeRoute, type ComputeCall, type ComputePart } from './routing'
import { idOf, linkTo, scopeOf, type Resource } from './store'

const KEPT_MS = 24 * 3_600_000
const LONGEST_WAIT_MS = 120_000

export interface OperationFailure {
  code: string
  message: string
  httpCode: number
}

export interface Operation {
  id: string
  name: string
  type: string
  targetLink: string
  targetId: string
  requestId?: string
  startedAt: number
  endsAt: number
  isDone?: boolean
  failure?: OperationFailure
  /** Deleted or vanished: it still runs and its `requestId` is still known, but it cannot be read. */
  isHidden?: boolean
}

/** Oldest first. */
export const operationsOf = defineSlice<Operation[]>('compute.operations', () => [])

export function recordOperation(
  { project, now }: Context,
  operation: Omit<Operation, 'id' | 'name' | 'startedAt'>,
): Operation {
  const operations = operationsOf(project)
  while (operations[0]?.isDone && operations[0].endsAt < now - KEPT_MS) operations.shift()
  const suffix = randomBytes(8).toString('hex')
  const name = `operation-${Math.floor(now)}-${Math.floor(now * 1000).toString(16)}-${suffix.slice(0, 8)}-${suffix.slice(8)}`
  const recorded = { ...operation, id: numericId(), name, startedAt: now }
  operations.push(recorded)
  return recorded
}

export function presentOperation({ project }: Context, operation: Operation): Resource & Record<string, unknown> {
  const { id, name, isDone, failure, targetLink, targetId } = operation
  const scope = scopeOf({ selfLink: targetLink })
  const started = timestamp(operation.startedAt)
  return {
    kind: 'compute#operation',
    id,
    name,
    ...(scope.startsWith('zones/') && { zone: linkTo(project, scope) }),
    ...(scope.startsWith('regions/') && { region: linkTo(project, scope) }),
    clientOperationId: operation.requestId,
    operationType: operation.type,
    targetLink,
    targetId,
    status: isDone ? 'DONE' : 'RUNNING',
    user: 'emulator@example.com',
    // Google's progress also stays at 0 until the end.
    progress: isDone ? 100 : 0,
    insertTime: started,
    startTime: started,
    endTime: isDone ? timestamp(operation.endsAt) : undefined,
    ...(isDone &&
      failure && {
        error: { errors: [{ code: failure.code, message: failure.message }] },
        httpErrorStatusCode: failure.httpCode,
        httpErrorMessage: STATUS_CODES[failure.httpCode]?.toUpperCase(),
      }),
    selfLink: linkTo(project, scope, 'operations', name),
  }
}

function isReadableIn(call: ComputeCall, operation: Operation): boolean {
  return !operation.isHidden && (call.scope === '' || scopeOf({ selfLink: operation.targetLink }) === call.scope)
}

function namedOperation(call: ComputeCall): Operation {
  const operation = operationsOf(call.project).findLast(({ name, id }) => name === call.name || id === call.name)
  if (operation && isReadableIn(call, operation)) return operation
  throw notFound(idOf({ selfLink: linkTo(call.project, call.scope, 'operations', call.name) }))
}

function readableOperations(call: ComputeCall): Resource[] {
  return operationsOf(call.project)
    .filter((operation) => isReadableIn(call, operation))
    .map((operation) => presentOperation(call, operation))
}

const PERMISSION_PREFIXES = [
  ['zones', 'zoneOperations'],
  ['regions', 'regionOperations'],
  ['global', 'globalOperations'],
] as const

export const operations: ComputePart = {
  routes: [
    ...PERMISSION_PREFIXES.flatMap(([type, prefix]) => [
      computeRoute('GET', type, '/operations', { permissions: [`${prefix}.list`] }, (call) =>
        listAnswer(call, 'compute#operationList', 'operations', readableOperations(call)),
      ),
      computeRoute('GET', type, '/operations/{name}', { permissions: [`${prefix}.get`] }, (call) =>
        presentOperation(call, namedOperation(call)),
      ),
      computeRoute('DELETE', type, '/operations/{name}', { permissions: [`${prefix}.delete`] }, (call) => {
        namedOperation(call).isHidden = true
      }),
      computeRoute(
        'POST',
        type,
        '/operations/{name}/wait',
        { permissions: [`${prefix}.get`], readOnly: true },
        async (call) => {
          const operation = namedOperation(call)
          const isGone = (): boolean => !call.allProjects().includes(call.project)
          await call.waitFor(() => operation.isDone === true || isGone(), operation.endsAt, LONGEST_WAIT_MS)
          return presentOperation(call, operation)
        },
      ),
    ]),
    computeRoute('GET', 'project', '/aggregated/operations', { permissions: ['globalOperations.list'] }, (call) =>
      aggregatedAnswer(
        call,
        { name: 'operations', kind: 'compute#operation', scopeTypes: ['global', 'regions', 'zones'] },
        readableOperations(call),
      ),
    ),
  ],
}
