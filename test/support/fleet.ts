import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest'
import type { Finding } from '@/lib/common/finding'
import type { Plan } from '@/lib/common/plan'
import type { ResourceItem } from '@/lib/services/resource-list'
import { ComputeProject } from './compute'
import { startConsole, type ConsoleOptions, type TestConsole } from './console'
import type { Json } from './emulator'

export const ZONE = 'us-central1-a'

export function snapshotsAt(startTime: string): object {
  return { snapshotSchedulePolicy: { schedule: { dailySchedule: { daysInCycle: 1, startTime } } } }
}

export function nightlyAt(hours: number): object {
  return {
    instanceFilter: { all: true },
    recurringSchedule: { frequency: 'DAILY', timeZone: { id: 'UTC' }, timeOfDay: { hours } },
    rollout: { mode: 'ZONE_BY_ZONE', disruptionBudget: { fixed: 1 } },
  }
}

export const OFFICE_HOURS = {
  instanceSchedulePolicy: {
    vmStartSchedule: { schedule: '0 7 * * *' },
    vmStopSchedule: { schedule: '0 19 * * *' },
    timeZone: 'UTC',
  },
}

/** One console for a file, and a project for each test, with short ways to write manifests and to read the fleet. */
export class FleetSetting {
  app!: TestConsole
  /** Google's side of the test's project. */
  google!: ComputeProject

  get project(): string {
    return this.google.id
  }

  #manifest(kind: string, location: string | undefined, usualName: string, rest?: object) {
    return (spec: object | undefined, name = usualName) => ({
      kind,
      project: this.project,
      location,
      name,
      ...rest,
      ...(spec ? { spec } : { absent: true }),
    })
  }

  readonly template = this.#manifest('NodeTemplate', 'us-central1', 'n2')
  readonly group = this.#manifest('NodeGroup', ZONE, 'hosts')
  readonly policy = this.#manifest('ResourcePolicy', 'us-central1', 'policy')
  readonly patches = this.#manifest('PatchDeployment', undefined, 'patches')
  readonly cluster = this.#manifest('Cluster', ZONE, 'main')
  readonly pool = this.#manifest('NodePool', ZONE, 'workers', { cluster: 'main' })

  /** The group `hosts` and its template, applied through the console. */
  async givenGroup(spec: object = {}): Promise<string> {
    await this.app.converge([
      this.template({ nodeType: 'n2-node-80-640' }),
      this.group({ nodeTemplate: 'n2', size: 1, ...spec }),
    ])
    return `projects/${this.project}/zones/${ZONE}/nodeGroups/hosts`
  }

  addDisk(name: string): Promise<Json> {
    return this.google.call('POST', `zones/${ZONE}/disks`, { name, sizeGb: '10' })
  }

  /** A call to the console's API, which must succeed. */
  async call(method: string, path: string, body?: unknown): Promise<Json> {
    const answer = await this.app.api(method, path, body)
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`)
    return answer.body
  }

  list(query = ''): Promise<{ items: ResourceItem[]; warnings: Json[]; nextPageToken?: string }> {
    return this.call('GET', `/resources?project=${this.project}&refresh=true${query}`)
  }

  /** `name.path: before -> after` for all that has drifted. */
  async drift(): Promise<string[]> {
    const text = (value: unknown): string => JSON.stringify(value)
    return (await this.list()).items.flatMap(({ name, drift, deleted }) =>
      deleted
        ? `${name} deleted`
        : drift.map(({ path, before, after }) => `${name}.${path}: ${text(before)} -> ${text(after)}`),
    )
  }

  async findings(rule: string, query = ''): Promise<Finding[]> {
    return (await this.call('GET', `/findings?project=${this.project}&refresh=true&rule=${rule}${query}`)).items
  }

  revert(run: { id: string }): Promise<Plan> {
    return this.call('POST', `/runs/${run.id}/revert`)
  }

  /** How many reads of the project Google receives while `work` runs. */
  async readsDuring(work: () => Promise<unknown>): Promise<number> {
    await this.app.cloud.call('DELETE', '/emulator/v1/requests')
    await work()
    return (await this.app.cloud.get(`/emulator/v1/requests?only=reads&project=${this.project}`)).items.length
  }
}

export function useFleet(options?: ConsoleOptions): FleetSetting {
  const setting = new FleetSetting()
  beforeAll(async () => void (setting.app = await startConsole(options)))
  beforeEach(() => void (setting.google = new ComputeProject(setting.app.cloud)))
  afterEach(() => setting.app.cloud.clearFaults())
  afterAll(() => setting.app.close())
  return setting
}
