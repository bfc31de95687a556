import { ApiError } from '../core/errors'
import { mergePatch, valueAt } from '../core/json'
import { deploymentBody, rivalsOf } from './schemas'
import type { DeploymentSettings } from './types'

const nested = (path: string[], value: unknown): unknown =>
  path.reduceRight((inner, name) => ({ [name]: inner }), value)

function without(settings: unknown, path: string[]): unknown {
  return valueAt(settings, path) === undefined ? settings : mergePatch(settings, nested(path, null))
}

/** Each masked field takes the body's value, or is cleared. Without a mask the body replaces everything. */
export function applyMask(live: DeploymentSettings, body: DeploymentSettings, mask: string | null): unknown {
  if (!mask || mask === '*') return body
  return mask.split(',').reduce<unknown>((settings, entry) => {
    const path = entry.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()).split('.')
    const rivals = rivalsOf(deploymentBody, path)
    if (!rivals) throw new ApiError('INVALID_ARGUMENT', `Invalid update mask: PatchDeployment has no field "${entry}".`)
    const value = valueAt(body, path)
    if (value === undefined) return without(settings, path)
    return mergePatch([path, ...rivals].reduce(without, settings), nested(path, value))
  }, live)
}
