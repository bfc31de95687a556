import { ApiError, errorInfo } from '../core/errors'

export const SERVICE = 'container.googleapis.com'

export const invalid = (message: string): ApiError => new ApiError('INVALID_ARGUMENT', message)
export const failedPrecondition = (message: string): ApiError => new ApiError('FAILED_PRECONDITION', message)
export const notFound = (what: string): ApiError => new ApiError('NOT_FOUND', `Not found: ${what}.`)
export const alreadyExists = (what: string): ApiError => new ApiError('ALREADY_EXISTS', `Already exists: ${what}.`)

export function busy(operation: string): ApiError {
  const details = [errorInfo('CLUSTER_ALREADY_HAS_OPERATION', SERVICE)]
  return new ApiError('FAILED_PRECONDITION', `Cluster is running incompatible operation ${operation}.`, { details })
}

export function checkEtag(sent: string | undefined, current: string | undefined): void {
  if (sent && sent !== current)
    throw new ApiError('ABORTED', `The etag "${sent}" does not match the current etag, "${current}".`)
}
