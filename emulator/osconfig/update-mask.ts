import { ApiError } from '../core/errors'
import { replacedAt, valueAt } from '../core/json'
import { camelCase } from '../core/spelling'
import { deploymentBody, rivalsOf } from './schemas'
import type { DeploymentSettings } from './types'

/** Each masked field takes the body's value, or is cleared. Without a mask the body replaces everything. */
export function applyMask(live: DeploymentSettings, body: DeploymentSettings, mask: string | null): unknown {
  if (!mask || mask === '*') return body
  return mask.split(',').reduce<unknown>((settings, entry) => {
    const path = camelCase(entry).split('.')
    const rivals = rivalsOf(deploymentBody, path)
    if (!rivals) throw new ApiError('INVALID_ARGUMENT', `Invalid update mask: PatchDeployment has no field "${entry}".`)
    const value = valueAt(body, path)
    const displaced = value === undefined ? [] : rivals
    return replacedAt(
      displaced.reduce((rest, rival) => replacedAt(rest, rival), settings),
      path,
      value,
    )
  }, live)
}
