import { numericId } from '../../core/ids'
import { regionOf, zonesOf } from '../locations'

export interface NodeType {
  id: string
  name: string
  series: string
  guestCpus: number
  memoryMb: number
  localSsdGb: number
  cpuPlatform: string
  maxVms: number
}

/** Series, processor, and each shape as vCPUs, GB of memory and the most VMs. */
const SERIES: [string, string, ...[number, number, number][]][] = [
  ['n1', 'Intel Skylake', [96, 624, 96]],
  ['n2', 'Intel Cascade Lake', [80, 640, 80]],
  ['n2', 'Intel Ice Lake', [128, 864, 128]],
  ['n2d', 'AMD Milan', [224, 896, 108], [224, 1792, 112]],
  ['n4', 'Intel Emerald Rapids', [224, 1372, 90]],
  ['n4a', 'Google Axion', [96, 624, 72]],
  ['c2', 'Intel Cascade Lake', [60, 240, 15]],
  ['c3', 'Intel Sapphire Rapids', [176, 352, 44], [176, 704, 44], [176, 1408, 44]],
  ['c3d', 'AMD Genoa', [360, 708, 34], [360, 1440, 40], [360, 2880, 40]],
  ['c4', 'Intel Emerald Rapids', [192, 384, 26], [192, 720, 26], [192, 1488, 26]],
  ['c4a', 'Google Axion', [72, 144, 22], [72, 288, 22], [72, 576, 36]],
  ['c4d', 'AMD Turin', [384, 720, 24], [384, 1488, 25], [384, 3024, 25]],
  ['m1', 'Intel Skylake', [96, 1433, 1]],
  ['m1', 'Intel Broadwell', [160, 3844, 4]],
  ['m2', 'Intel Cascade Lake', [416, 8832, 1], [416, 11776, 2]],
  ['m3', 'Intel Ice Lake', [128, 1952, 2], [128, 3904, 2]],
  ['m4', 'Intel Emerald Rapids', [224, 2976, 12], [224, 5952, 1]],
  ['g2', 'Intel Cascade Lake', [96, 384, 8], [96, 432, 8]],
  ['a2-highgpu', 'Intel Cascade Lake', [96, 680, 8]],
  ['h3', 'Intel Sapphire Rapids', [88, 352, 1]],
]

const NODE_TYPES: NodeType[] = SERIES.flatMap(([prefix, cpuPlatform, ...shapes]) =>
  shapes.map(([guestCpus, gb, maxVms]) => {
    const name = `${prefix}-node-${guestCpus}-${gb}`
    const series = seriesOf(name)
    const localSsdGb = ['n1', 'n2', 'n2d'].includes(series) ? 9000 : 0
    return { id: numericId(name), name, series, guestCpus, memoryMb: gb * 1024, localSsdGb, cpuPlatform, maxVms }
  }),
)

// Which zone offers what is the emulator's own choice; as on Google, it differs between the zones of a region.
const SERIES_EVERYWHERE = ['n1', 'n2', 'n2d', 'n4', 'c2', 'c3', 'm1']
const LARGE_REGIONS = [
  'us-central1',
  'us-east1',
  'us-east4',
  'us-west1',
  'europe-west1',
  'europe-west4',
  'asia-southeast1',
]

export function nodeTypesIn(zone: string): NodeType[] {
  const region = regionOf(zone)
  if (LARGE_REGIONS.includes(region) && zonesOf(region).at(-1) !== zone) return NODE_TYPES
  return NODE_TYPES.filter(({ series }) => SERIES_EVERYWHERE.includes(series))
}

/** Of a node type or a machine type. */
export function seriesOf(typeName: string): string {
  const series = typeName.split('-')[0] ?? ''
  return series === 'custom' ? 'n1' : series
}
