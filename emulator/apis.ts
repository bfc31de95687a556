import type { Api } from './core/api'

/** Seeds run in this order, so an API comes after those whose resources it uses. */
export const APIS: Api[] = [
  // Compute
]
