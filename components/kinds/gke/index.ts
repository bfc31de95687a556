import type { KindComponents } from '../extension'
import { ExclusionsControl } from './exclusions-control'
import { NodePoolsControl } from './node-pools-control'

export const clusterComponents: KindComponents = {
  controls: { 'node-pools': NodePoolsControl, 'maintenance-exclusions': ExclusionsControl },
}
