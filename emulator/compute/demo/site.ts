import type { Demo } from '../../core/api'
import { regionOf } from '../locations'
import { setQuotaLimit } from '../quotas'

const IMAGES = {
  debian: 'projects/debian-cloud/global/images/family/debian-12',
  ubuntu: 'projects/ubuntu-os-cloud/global/images/family/ubuntu-2204-lts',
  rhel: 'projects/rhel-cloud/global/images/family/rhel-9',
  sles: 'projects/suse-sap-cloud/global/images/family/sles-15-sp6-sap',
  cos: 'projects/cos-cloud/global/images/family/cos-stable',
  windows: 'projects/windows-cloud/global/images/family/windows-2022',
}

interface Vm {
  role: string
  image: keyof typeof IMAGES
  machine: string
  /** The node group that it runs on. */
  group?: string
  restartsInPlace?: boolean
  /** The snapshot schedule of its disks. */
  snapshots?: string
  /** A second disk, in GB. */
  dataGb?: number
  policy?: string
  /** The managed instance group that is said to have made it. */
  madeBy?: string
}

/** Builds one project. Each call is two days later than the last, so that resources have different ages. */
export class Site {
  #daysAgo = 240

  constructor(
    private readonly demo: Demo,
    private readonly project: string,
    private readonly env: string,
  ) {
    this.post('global/networks', { name: 'acme-vpc', autoCreateSubnetworks: true, description: 'Company network' })
  }

  post(path: string, body: object, daysAgo = (this.#daysAgo -= 2.13)): void {
    this.demo.send('POST', `/compute/beta/projects/${this.project}/${path}`, body, { daysAgo })
  }

  quota(region: string, metric: string, limit: number): void {
    setQuotaLimit(this.demo.context(this.project).project, region, metric, limit)
  }

  template(region: string, name: string, nodeType: string, rest: object): void {
    this.post(`regions/${region}/nodeTemplates`, { name, nodeType, cpuOvercommitType: 'NONE', ...rest })
  }

  group(zone: string, name: string, template: string, size: number, rest: object): void {
    const nodeTemplate = `regions/${regionOf(zone)}/nodeTemplates/${template}`
    this.post(`zones/${zone}/nodeGroups?initialNodeCount=${size}`, { name, nodeTemplate, ...rest })
  }

  policy(region: string, name: string, description: string, rest: object): void {
    this.post(`regions/${region}/resourcePolicies`, { name, description, ...rest })
  }

  /** Recent, because the emulator replays every start and stop since. */
  instanceSchedule(name: string, description: string, instanceSchedulePolicy: object, vms: string[]): void {
    this.post('regions/us-central1/resourcePolicies', { name, description, instanceSchedulePolicy }, 4)
    const resourcePolicies = policyLinks('us-central1', name)
    for (const vm of vms)
      this.post(`zones/${vm.replace('/', '/instances/')}/addResourcePolicies`, { resourcePolicies }, 4)
  }

  /** One VM in each zone listed, numbered from 1. */
  vms(prefix: string, zones: string[], vm: Vm): void {
    for (const [index, zone] of zones.entries()) {
      const name = `${prefix}-${index + 1}`
      const disk = {
        diskType: `zones/${zone}/diskTypes/pd-balanced`,
        resourcePolicies: policyLinks(regionOf(zone), vm.snapshots),
      }
      const dataDisks = vm.dataGb
        ? [{ initializeParams: { ...disk, diskName: `${name}-data`, diskSizeGb: vm.dataGb } }]
        : []
      const creator = vm.madeBy
        ? [{ key: 'created-by', value: `projects/${this.project}/zones/${zone}/instanceGroupManagers/${vm.madeBy}` }]
        : []
      this.post(`zones/${zone}/instances`, {
        name,
        machineType: `zones/${zone}/machineTypes/${vm.machine}`,
        labels: { env: this.env, os: vm.image === 'windows' ? 'windows' : 'linux', role: vm.role },
        disks: [
          { boot: true, autoDelete: true, initializeParams: { ...disk, sourceImage: IMAGES[vm.image] } },
          ...dataDisks,
        ],
        networkInterfaces: [{ network: 'global/networks/acme-vpc' }],
        metadata: { items: [{ key: 'enable-osconfig', value: 'TRUE' }, ...creator] },
        resourcePolicies: policyLinks(regionOf(zone), vm.policy),
        scheduling: {
          onHostMaintenance: vm.restartsInPlace ? 'TERMINATE' : 'MIGRATE',
          nodeAffinities: vm.group
            ? [{ key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: [vm.group] }]
            : [],
        },
      })
    }
  }
}

export function policyLinks(region: string, name: string | undefined): string[] {
  return name ? [`regions/${region}/resourcePolicies/${name}`] : []
}

export function snapshots(schedule: object, maxRetentionDays: number, snapshotProperties?: object): object {
  return { snapshotSchedulePolicy: { schedule, retentionPolicy: { maxRetentionDays }, snapshotProperties } }
}

export function daily(startTime: string): object {
  return { dailySchedule: { daysInCycle: 1, startTime } }
}

export function weekly(startTime: string, ...days: string[]): object {
  return { weeklySchedule: { dayOfWeeks: days.map((day) => ({ day, startTime })) } }
}

export const US = 'us-central1'
export const EU = 'europe-west1'
export const [US_A, US_B, US_C, EU_B, EU_C] = [`${US}-a`, `${US}-b`, `${US}-c`, `${EU}-b`, `${EU}-c`]
