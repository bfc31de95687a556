import type { Plan } from '@/lib/common/plan'
import { DAILY_SNAPSHOTS, REGION, ZONE, type ComputeProject } from './compute'

export const OFFICE_HOURS = {
  instanceSchedulePolicy: {
    vmStartSchedule: { schedule: '30 7 * * MON-FRI' },
    vmStopSchedule: { schedule: '0 19 * * MON-FRI' },
    timeZone: 'America/Chicago',
  },
}

export const diskPath = (name: string): string => `${ZONE}/disks/${name}`
export const vmPath = (name: string): string => `${ZONE}/instances/${name}`

export function policyIn(project: string, spec: object = DAILY_SNAPSHOTS, name = 'policy'): object {
  return { kind: 'ResourcePolicy', project, location: 'us-central1', name, spec }
}

export async function addDisks(compute: ComputeProject, ...names: string[]): Promise<void> {
  for (const name of names) await compute.call('POST', `${ZONE}/disks`, { name, sizeGb: '10' })
}

/** Returns its path. */
export async function addRegionalDisk(compute: ComputeProject, name: string): Promise<string> {
  const replicaZones = [ZONE, 'zones/us-central1-b']
  await compute.call('POST', `${REGION}/disks`, { name, sizeGb: '200', replicaZones })
  return `${REGION}/disks/${name}`
}

/** The names of the policies that Google has on a disk or VM. */
export async function policiesOn(compute: ComputeProject, path: string): Promise<string[]> {
  const { resourcePolicies = [] } = await compute.get(path)
  return resourcePolicies.map((link: string) => link.split('/').at(-1))
}

/** Without those about the fleet as a whole, such as that a new schedule is attached to nothing. */
export function ownWarnings({ warnings }: Plan): Plan['warnings'] {
  return warnings.filter(({ message }) => !message.startsWith('After this change'))
}
