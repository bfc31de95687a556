import type { Kind } from '../model/kind'

const TWENTY_MINUTES = 20 * 60_000

/** The same as Terraform gives each change of a Compute resource. */
export const COMPUTE_TIMEOUTS_MS: Kind['timeoutsMs'] = {
  create: TWENTY_MINUTES,
  update: TWENTY_MINUTES,
  delete: TWENTY_MINUTES,
}
