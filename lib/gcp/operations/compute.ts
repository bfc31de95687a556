import { google, type compute_v1, type GoogleRequest } from '@/lib/common/google'
import type { ComputeOperation, OperationState } from './state'

type Answer = compute_v1.Schema$Operation

export function computeOperation(project: string, { name, zone, region }: Answer): ComputeOperation {
  return {
    type: 'compute',
    name: name ?? '',
    project,
    zone: zone?.split('/').at(-1),
    region: region?.split('/').at(-1),
  }
}

/** An operation is read in its own scope. */
export function computeRequest(
  { name: operation, project, zone, region }: ComputeOperation,
  how: 'get' | 'wait',
): GoogleRequest<Answer> {
  if (zone) return google.compute.zoneOperations[how]({ project, zone, operation })
  if (region) return google.compute.regionOperations[how]({ project, region, operation })
  return google.compute.globalOperations[how]({ project, operation })
}

/** Lists the operation that a write with this `requestId` started, if it did. */
export function computeSearchRequest(
  { params }: GoogleRequest,
  requestId: string,
): GoogleRequest<compute_v1.Schema$OperationList> {
  const { project, zone, region } = params as Record<string, string | undefined>
  const filter = `clientOperationId = "${requestId}"`
  if (zone) return google.compute.zoneOperations.list({ project, zone, filter })
  if (region) return google.compute.regionOperations.list({ project, region, filter })
  return google.compute.globalOperations.list({ project, filter })
}

/** Failure is `DONE` with an error, served with HTTP 200. */
export function computeState(answer: Answer): OperationState {
  const done = answer.status === 'DONE'
  if (!done || !answer.error) return { done, progress: answer.progress ?? undefined }
  const errors = answer.error.errors ?? []
  const words = errors.map(({ code, message }) => [message, code && `(${code})`].filter(Boolean).join(' '))
  return {
    done,
    failure: words.join(' ') || (answer.httpErrorMessage ?? 'The operation failed.'),
    notReady: errors.length > 0 && errors.every(({ code }) => code === 'RESOURCE_NOT_READY'),
  }
}
