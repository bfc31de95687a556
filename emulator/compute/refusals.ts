import type { z } from 'zod'
import { checkBody, protoRefusal } from '../core/body'
import { ApiError } from '../core/errors'

export function invalid(field: string, value: unknown, why: string): ApiError {
  const shown = typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
  return new ApiError('INVALID_ARGUMENT', `Invalid value for field '${field}': '${shown}'. ${why}`)
}

export function required(field: string): ApiError {
  return new ApiError('INVALID_ARGUMENT', `Required field '${field}' not specified`, { reason: 'required' })
}

export function badRequest(message: string): ApiError {
  return new ApiError('FAILED_PRECONDITION', message)
}

export function notFound(id: string): ApiError {
  return new ApiError('NOT_FOUND', `The resource '${id}' was not found`)
}

export function notReady(id: string): ApiError {
  return new ApiError('FAILED_PRECONDITION', `The resource '${id}' is not ready`, { reason: 'resourceNotReady' })
}

/** `noun` is in Google's spelling, such as `resource_policy`. */
export function inUse(noun: string, id: string, userId: string): ApiError {
  const message = `The ${noun} resource '${id}' is already being used by '${userId}'`
  return new ApiError('FAILED_PRECONDITION', message, { reason: 'resourceInUseByAnotherResource' })
}

export function conditionNotMet(message: string): ApiError {
  return new ApiError('FAILED_PRECONDITION', message, { httpCode: 412, reason: 'conditionNotMet' })
}

/** Checks a body and refuses in Compute's words. */
export function checkResource<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  return checkBody(schema, body, (fault) => {
    const field = fault.path ? `resource.${fault.path}` : 'resource'
    if (fault.kind === 'unknown') return protoRefusal(fault)
    return fault.kind === 'missing' ? required(field) : invalid(field, fault.value, fault.message)
  })
}
