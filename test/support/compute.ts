import type { Json, RawAnswer, TestEmulator } from './emulator'

export const REGION = 'regions/us-central1'
export const ZONE = 'zones/us-central1-a'

export const DAILY_SNAPSHOTS = {
  snapshotSchedulePolicy: { schedule: { dailySchedule: { daysInCycle: 1, startTime: '04:00' } } },
}

/** One project's Compute API on the emulator, with short ways to set things up. Paths follow `projects/P/`. */
export class ComputeProject {
  constructor(
    private readonly emulator: TestEmulator,
    public id = emulator.newProject(),
    private readonly version = 'v1',
  ) {}

  get beta(): ComputeProject {
    return new ComputeProject(this.emulator, this.id, 'beta')
  }

  path(rest: string): string {
    return `/compute/${this.version}/projects/${this.id}/${rest}`
  }

  link(rest: string): string {
    return `https://www.googleapis.com${this.path(rest)}`
  }

  raw(method: string, rest: string, body?: unknown): Promise<RawAnswer> {
    return this.emulator.raw(method, this.path(rest), body)
  }

  call(method: string, rest: string, body?: unknown): Promise<Json> {
    return this.emulator.call(method, this.path(rest), body)
  }

  get(rest: string): Promise<Json> {
    return this.call('GET', rest)
  }

  /** `reason: message` of the refusal, or `CODE: message` of the failed operation; `accepted` if there was neither. */
  async refusal(method: string, rest: string, body?: unknown): Promise<string> {
    const { error } = await this.emulator.attempt(method, this.path(rest), body)
    return error ? `${error.errors[0].reason ?? error.errors[0].code}: ${error.errors[0].message}` : 'accepted'
  }

  addTemplate(name = 'n2', fields: object = {}): Promise<Json> {
    return this.call('POST', `${REGION}/nodeTemplates`, { name, nodeType: 'n2-node-80-640', ...fields })
  }

  /** The group `hosts`, with a template of its own. */
  async addGroup(size: number, fields: object = {}, templateFields: object = {}): Promise<void> {
    await this.addTemplate('n2', templateFields)
    const group = { name: 'hosts', nodeTemplate: `${REGION}/nodeTemplates/n2`, ...fields }
    await this.call('POST', `${ZONE}/nodeGroups?initialNodeCount=${size}`, group)
  }

  async nodes(group = 'hosts'): Promise<Json[]> {
    return (await this.call('POST', `${ZONE}/nodeGroups/${group}/listNodes`)).items ?? []
  }

  addPolicy(name: string, fields: object = DAILY_SNAPSHOTS): Promise<Json> {
    return this.call('POST', `${REGION}/resourcePolicies`, { name, ...fields })
  }

  addVm(name: string, options?: VmOptions): Promise<Json> {
    return this.call('POST', `${ZONE}/instances`, vmBody(name, options))
  }
}

interface VmOptions {
  machine?: string
  /** The node group to run on. */
  group?: string
  scheduling?: object
  labels?: Record<string, string>
}

export function vmBody(name: string, { machine = 'n2-standard-2', group, scheduling, labels }: VmOptions = {}): object {
  const nodeAffinities = group && [{ key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: [group] }]
  return {
    name,
    labels,
    machineType: `${ZONE}/machineTypes/${machine}`,
    disks: [
      {
        boot: true,
        autoDelete: true,
        initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' },
      },
    ],
    networkInterfaces: [{ network: 'global/networks/default' }],
    scheduling: { nodeAffinities, ...scheduling },
  }
}
