import pLimit from 'p-limit'
import { ComputeProject, REGION, vmBody, ZONE } from '@/test/support/compute'
import type { TestEmulator } from '@/test/support/emulator'

/** What a tenth of a project holds: ten resources of all six kinds, and beside them VMs with their disks. */
const TENTH = { policies: 4, vms: 3 }
export const RESOURCES_IN_A_TENTH = 10

async function seedTenth(google: TestEmulator, project: ComputeProject, tenth: number): Promise<void> {
  const name = (what: string, index = 0): string => `${what}-${tenth}-${index}`
  await project.addTemplate(name('template'))
  await project.call('POST', `${ZONE}/nodeGroups?initialNodeCount=2`, {
    name: name('group'),
    nodeTemplate: `${REGION}/nodeTemplates/${name('template')}`,
    maintenanceWindow: { startTime: `${String(4 * (tenth % 6)).padStart(2, '0')}:00` },
  })
  for (let index = 0; index < TENTH.policies; index++) {
    const startTime = `${String((tenth * TENTH.policies + index) % 24).padStart(2, '0')}:00`
    const snapshotSchedulePolicy = { schedule: { dailySchedule: { daysInCycle: 1, startTime } } }
    await project.addPolicy(name('policy', index), { description: `Backups of tier ${index}`, snapshotSchedulePolicy })
  }
  for (let index = 0; index < TENTH.vms; index++) {
    const vm = name('vm', index)
    await project.call('POST', `${ZONE}/instances`, vmBody(vm, { group: name('group'), labels: { part: `p${tenth}` } }))
    const resourcePolicies = [`${REGION}/resourcePolicies/${name('policy', index)}`]
    if (index > 0) await project.call('POST', `${ZONE}/disks/${vm}/addResourcePolicies`, { resourcePolicies })
  }
  await google.call('POST', `/v1/projects/${project.id}/patchDeployments?patchDeploymentId=${name('patches')}`, {
    instanceFilter: { groupLabels: [{ labels: { part: `p${tenth}` } }] },
    recurringSchedule: {
      frequency: 'WEEKLY',
      weekly: { dayOfWeek: 'SUNDAY' },
      timeOfDay: { hours: tenth },
      timeZone: { id: 'Europe/Berlin' },
    },
  })
  await google.call('POST', `/v1/projects/${project.id}/locations/us-central1-a/clusters`, {
    cluster: {
      name: name('cluster'),
      nodePools: [0, 1].map((index) => ({ name: name('pool', index), initialNodeCount: 1 })),
      maintenancePolicy: { window: { dailyMaintenanceWindow: { startTime: `0${tenth}:00` } } },
    },
  })
}

/** Fills projects through Google's own calls, from one tenth of each up to but not including another. */
export async function seed(google: TestEmulator, projects: readonly string[], from: number, to: number): Promise<void> {
  const limit = pLimit(4)
  const fill = async (id: string): Promise<void> => {
    for (let tenth = from; tenth < to; tenth++) await seedTenth(google, new ComputeProject(google, id), tenth)
  }
  await Promise.all(projects.map((id) => limit(() => fill(id))))
}
