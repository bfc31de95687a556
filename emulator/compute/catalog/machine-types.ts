import { numericId } from '../../core/ids'

export interface MachineType {
  id: string
  name: string
  guestCpus: number
  memoryMb: number
  isSharedCpu: boolean
}

/** Series, its vCPU counts, and GB of memory per vCPU in each class. */
const REGULAR: [string, number[], Record<string, number>][] = [
  ['e2', [2, 4, 8, 16], { standard: 4, highmem: 8, highcpu: 1 }],
  ['e2', [32], { standard: 4, highcpu: 1 }],
  ['n1', [1], { standard: 3.75 }],
  ['n1', [2, 4, 8, 16, 32, 64, 96], { standard: 3.75, highmem: 6.5, highcpu: 0.9 }],
  ['n2', [2, 4, 8, 16, 32, 48, 64, 80, 96], { standard: 4, highmem: 8, highcpu: 1 }],
  ['n2', [128], { standard: 4, highmem: 6.75 }],
  ['n2d', [2, 4, 8, 16, 32, 48, 64, 80, 96], { standard: 4, highmem: 8, highcpu: 1 }],
  ['n2d', [128, 224], { standard: 4, highcpu: 1 }],
  ['n4', [2, 4, 8, 16, 32, 48, 64, 80], { standard: 4, highmem: 8, highcpu: 2 }],
  ['t2d', [1, 2, 4, 8, 16, 32, 48, 60], { standard: 4 }],
  ['t2a', [1, 2, 4, 8, 16, 32, 48], { standard: 4 }],
  ['c2', [4, 8, 16, 30, 60], { standard: 4 }],
  ['c2d', [2, 4, 8, 16, 32, 56, 112], { standard: 4, highmem: 8, highcpu: 2 }],
  ['c3', [4, 8, 22, 44, 88, 176], { standard: 4, highmem: 8, highcpu: 2 }],
  ['c3d', [4, 8, 16, 30, 60, 90, 180, 360], { standard: 4, highmem: 8 }],
  ['c4', [2, 4, 8, 16, 32, 48, 96, 192], { standard: 3.75, highmem: 7.75, highcpu: 2 }],
  ['c4a', [1, 2, 4, 8, 16, 32, 48, 64, 72], { standard: 4, highmem: 8, highcpu: 2 }],
  ['g2', [4, 8, 12, 16, 24, 32, 48, 96], { standard: 4 }],
  ['m1', [40, 80, 160], { ultramem: 24.025 }],
  ['m3', [32, 64, 128], { ultramem: 30.5 }],
]

function machineType(name: string, guestCpus: number, gb: number, isSharedCpu = false): MachineType {
  return { id: numericId(name), name, guestCpus, memoryMb: Math.round(gb * 1024), isSharedCpu }
}

export const MACHINE_TYPES: MachineType[] = [
  machineType('e2-micro', 2, 1, true),
  machineType('e2-small', 2, 2, true),
  machineType('e2-medium', 2, 4, true),
  machineType('f1-micro', 1, 0.6, true),
  machineType('g1-small', 1, 1.7, true),
  ...[1, 2, 4, 8].map((gpus) => machineType(`a2-highgpu-${gpus}g`, 12 * gpus, 85 * gpus)),
  ...REGULAR.flatMap(([series, counts, classes]) =>
    Object.entries(classes).flatMap(([name, gb]) =>
      counts.map((cpus) => machineType(`${series}-${name}-${cpus}`, cpus, cpus * gb)),
    ),
  ),
]

const BY_NAME = new Map(MACHINE_TYPES.map((type) => [type.name, type]))

/** Also knows custom types, such as `n2-custom-4-8192`. */
export function findMachineType(name: string): MachineType | undefined {
  const [, cpus, memoryMb] = /^(?:(?:e2|n1|n2|n2d|n4)-)?custom-([1-9]\d{0,2})-([1-9]\d{2,6})(?:-ext)?$/.exec(name) ?? []
  if (cpus && Number(memoryMb) % 256 === 0) return machineType(name, Number(cpus), Number(memoryMb) / 1024)
  return BY_NAME.get(name)
}
