import { snapshots, US, US_A, US_B, US_C, weekly, type Site } from './site'

export function seedStaging(site: Site): void {
  site.quota(US, 'N2_CPUS', 400)
  site.policy(US, 'twice-weekly', 'Enough for staging', snapshots(weekly('05:00', 'MONDAY', 'THURSDAY'), 10))
  site.template(US, 'n2-overcommit', 'n2-node-80-640', {
    description: 'Dense hosts for testing',
    cpuOvercommitType: 'ENABLED',
  })
  site.template(US, 'n1-legacy', 'n1-node-96-624', { description: 'Replaced by n2-overcommit' })
  site.group(US_A, 'staging-hosts', 'n2-overcommit', 1, {
    description: 'Shared with the data team',
    autoscalingPolicy: { mode: 'ON', minNodes: 1, maxNodes: 3 },
    shareSettings: { shareType: 'SPECIFIC_PROJECTS', projectMap: { 'acme-data': { projectId: 'acme-data' } } },
  })
  site.vms('sql', [US_A], {
    role: 'db',
    image: 'windows',
    machine: 'n2-highmem-16',
    group: 'staging-hosts',
    snapshots: 'twice-weekly',
  })
  site.vms('app', [US_A, US_A], {
    role: 'app',
    image: 'windows',
    machine: 'n2-standard-8',
    group: 'staging-hosts',
    snapshots: 'twice-weekly',
  })
  site.vms('web', [US_A, US_B, US_C], {
    role: 'web',
    image: 'debian',
    machine: 'e2-standard-2',
    snapshots: 'twice-weekly',
  })
  site.vms('dev', [US_A, US_B], { role: 'dev', image: 'ubuntu', machine: 'e2-standard-8' })
  const hours = {
    vmStartSchedule: { schedule: '30 7 * * MON-FRI' },
    vmStopSchedule: { schedule: '0 19 * * MON-FRI' },
    timeZone: 'America/Chicago',
  }
  site.instanceSchedule('office-hours', 'Development VMs sleep at night and on weekends', hours, [
    `${US_A}/dev-1`,
    `${US_B}/dev-2`,
  ])
}
