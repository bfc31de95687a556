import type { JsonObject } from '@/lib/common/json'
import { valueAt } from '@/lib/common/paths'
import { field } from '../model/builders'
import type { Alternatives, Field } from '../model/field'
import { REPLACE } from './change-rules'
import { PLACEMENT, WORKLOAD } from './types'

export const DOMAINS = `${PLACEMENT}.availabilityDomainCount`
export const COLLOCATION = `${PLACEMENT}.collocation`
export const COMPACT_ONLY = ['maxDistance', 'gpuTopology', 'tpuTopology', 'sliceCount', 'acceleratorTopologyMode'].map(
  (key) => `${PLACEMENT}.${key}`,
)

export function isCompact(spec: JsonObject): boolean {
  return valueAt(spec, COLLOCATION) === 'COLLOCATED'
}

export const PLACEMENTS = [
  { value: 'UNSPECIFIED_COLLOCATION', label: 'Spread', hint: 'Apart, so that one failure takes few VMs' },
  { value: 'COLLOCATED', label: 'Compact', hint: 'Close together, for low latency' },
]

const TOPOLOGY_MODES = [
  { value: 'AUTO_CONNECT', label: 'Connect at once', hint: 'Accelerators are linked as VMs are made' },
  { value: 'PROVISION_ONLY', label: 'Provision only', hint: 'You link them later' },
]

const placement = { section: 'placement', change: REPLACE }
const compact = { ...placement, shownWhen: isCompact }
const topology = { placeholder: '1x72', spelling: (text: string): string => text.toLowerCase() }

export const placementFields: Field[] = [
  field.choice({
    ...placement,
    path: COLLOCATION,
    label: 'Placement',
    help: 'Whether the VMs are kept apart or close together.',
    drawnBy: 'placement',
    options: PLACEMENTS,
    serverDefault: 'UNSPECIFIED_COLLOCATION',
  }),
  field.number({
    ...placement,
    path: DOMAINS,
    label: 'Availability domains',
    help: 'How many groups of hosts with their own power and network the VMs are spread over.',
    min: 1,
    max: 8,
    shownWhen: (spec) => !isCompact(spec),
  }),
  field.number({
    ...compact,
    path: `${PLACEMENT}.vmCount`,
    label: 'Number of VMs',
    help: 'The policy then works only with exactly this many. Unset: any number.',
    min: 0,
    placeholder: 'Any',
  }),
  field.number({
    ...compact,
    path: `${PLACEMENT}.maxDistance`,
    label: 'Maximum distance',
    help: '1 is one rack, 2 is adjacent racks, 3 is adjacent clusters. Not with a GPU topology. Uses the beta API.',
    min: 1,
    max: 3,
  }),
  field.text({
    ...compact,
    ...topology,
    path: `${PLACEMENT}.gpuTopology`,
    label: 'GPU topology',
    help: 'The shape of the GPU slice.',
  }),
  field.text({
    ...compact,
    ...topology,
    path: `${PLACEMENT}.tpuTopology`,
    label: 'TPU topology',
    help: 'The shape of the TPU slice. Uses the beta API.',
    placeholder: '4x4',
  }),
  field.number({
    ...compact,
    path: `${PLACEMENT}.sliceCount`,
    label: 'Number of slices',
    help: 'For a workload of several slices. Uses the beta API.',
    min: 0,
  }),
  field.choice({
    ...placement,
    path: `${PLACEMENT}.acceleratorTopologyMode`,
    label: 'Topology mode',
    help: 'When the accelerators of the topology are linked.',
    options: TOPOLOGY_MODES,
    serverDefault: 'AUTO_CONNECT',
    shownWhen: (spec) => ['gpuTopology', 'tpuTopology'].some((key) => valueAt(spec, `${PLACEMENT}.${key}`)),
  }),
]

const workload = { section: 'workload', change: REPLACE }
const throughput = {
  ...workload,
  onlyWhen: {
    holds: (spec: JsonObject): boolean => valueAt(spec, `${WORKLOAD}.type`) === 'HIGH_THROUGHPUT',
    otherwise: 'needs the workload type HIGH_THROUGHPUT. Change the type, or leave this out.',
  },
}

export const workloadFields: Field[] = [
  field.choice({
    ...workload,
    path: `${WORKLOAD}.type`,
    label: 'Workload type',
    help: 'What the placement of the VMs aims at.',
    required: true,
    options: [
      { value: 'HIGH_AVAILABILITY', label: 'High availability', hint: 'VMs are spread apart' },
      { value: 'HIGH_THROUGHPUT', label: 'High throughput', hint: 'VMs are kept close' },
    ],
  }),
  field.choice({
    ...throughput,
    path: `${WORKLOAD}.maxTopologyDistance`,
    label: 'Topology distance',
    help: 'The smallest unit that must hold all VMs. Not with an accelerator topology.',
    options: [
      { value: 'SUBBLOCK', label: 'One sub-block', hint: 'Closest' },
      { value: 'BLOCK', label: 'One block' },
      { value: 'CLUSTER', label: 'One cluster', hint: 'Easiest to find room for' },
    ],
  }),
  field.text({
    ...throughput,
    ...topology,
    path: `${WORKLOAD}.acceleratorTopology`,
    label: 'Accelerator topology',
    help: 'The shape of the slice of linked accelerators. Not with a topology distance.',
  }),
  field.choice({
    ...workload,
    path: `${WORKLOAD}.acceleratorTopologyMode`,
    label: 'Topology mode',
    help: 'When the accelerators of the topology are linked.',
    options: TOPOLOGY_MODES,
    serverDefault: 'AUTO_CONNECT',
    onlyWhen: {
      holds: (spec) => Boolean(valueAt(spec, `${WORKLOAD}.acceleratorTopology`)),
      otherwise: 'needs an acceleratorTopology. Set one, or leave this out.',
    },
  }),
]

export const closenessAlternatives: Alternatives[] = [
  {
    label: 'Closeness',
    hidden: true,
    options: [
      { path: `${PLACEMENT}.maxDistance`, label: 'Maximum distance' },
      { path: `${PLACEMENT}.gpuTopology`, label: 'GPU topology' },
    ],
  },
  {
    label: 'Closeness',
    hidden: true,
    options: [
      { path: `${WORKLOAD}.maxTopologyDistance`, label: 'Topology distance' },
      { path: `${WORKLOAD}.acceleratorTopology`, label: 'Accelerator topology' },
    ],
  },
]
