import { daily, EU, EU_B, EU_C, policyLinks, snapshots, US, US_A, US_B, US_C, weekly, type Site } from './site'

export function seedProduction(site: Site): void {
  site.quota(US, 'N2_CPUS', 1200)
  site.quota(US, 'C2_CPUS', 240)
  site.quota(EU, 'N2_CPUS', 600)
  site.policy(
    US,
    'daily-backups',
    'Every disk that has no stricter schedule',
    snapshots(daily('07:00'), 14, { storageLocations: ['us'] }),
  )
  const hourly = { hourlySchedule: { hoursInCycle: 4, startTime: '02:00' } }
  site.policy(
    US,
    'database-backups',
    'Four-hour recovery point for SQL Server',
    snapshots(hourly, 7, { guestFlush: true, labels: { tier: 'gold' } }),
  )
  site.policy(
    EU,
    'daily-backups-eu',
    'Snapshots stay in the EU',
    snapshots(daily('01:00'), 30, { storageLocations: ['eu'] }),
  )
  site.policy(US, 'weekly-archive', 'Left over from the audit', snapshots(weekly('03:00', 'SUNDAY'), 365))
  site.policy(US, 'spread-web', 'Keeps web servers on separate racks', {
    groupPlacementPolicy: { availabilityDomainCount: 3 },
  })
  site.policy(US, 'ledger-consistency', 'Ledger data and journal replicate together', {
    diskConsistencyGroupPolicy: {},
  })

  site.template(US, 'n2-licensed', 'n2-node-80-640', {
    description: 'Per-core licences: stays on the same servers',
    nodeAffinityLabels: { workload: 'sql-server' },
    serverBinding: { type: 'RESTART_NODE_ON_MINIMAL_SERVERS' },
  })
  site.template(US, 'c2-payments', 'c2-node-60-240', {
    description: 'Isolated hosts for card data',
    nodeAffinityLabels: { scope: 'pci' },
  })
  site.template(EU, 'n2-general-eu', 'n2-node-80-640', { description: 'Dedicated hosts for EU customers' })
  site.group(US_A, 'licensed-sql', 'n2-licensed', 3, {
    description: 'SQL Server with our own licences',
    maintenancePolicy: 'RESTART_IN_PLACE',
    maintenanceWindow: { startTime: '08:00' },
  })
  site.group(US_B, 'payments', 'c2-payments', 1, {
    description: 'Card processing',
    autoscalingPolicy: { mode: 'ON', minNodes: 1, maxNodes: 2 },
  })
  site.group(EU_B, 'eu-dedicated', 'n2-general-eu', 2, {
    description: 'EU application servers',
    maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP',
  })

  const sql = { role: 'db', image: 'windows', group: 'licensed-sql', restartsInPlace: true } as const
  site.vms('sql', [US_A, US_A, US_A], { ...sql, machine: 'n2-highmem-32', dataGb: 2000, snapshots: 'database-backups' })
  site.vms('sql-reports', [US_A], { ...sql, machine: 'n2-highmem-8', dataGb: 500 })
  site.vms('payments', [US_B, US_B, US_B, US_B, US_B], {
    role: 'app',
    image: 'rhel',
    machine: 'c2-standard-16',
    group: 'payments',
    snapshots: 'daily-backups',
  })
  site.vms('app-eu', [EU_B, EU_B, EU_B], {
    role: 'app',
    image: 'windows',
    machine: 'n2-standard-16',
    group: 'eu-dedicated',
    snapshots: 'daily-backups-eu',
  })
  site.vms('web', [US_A, US_A, US_B, US_B, US_C, US_C], {
    role: 'web',
    image: 'debian',
    machine: 'n2-standard-4',
    snapshots: 'daily-backups',
    policy: 'spread-web',
  })
  site.vms('web-eu', [EU_B, EU_C], {
    role: 'web',
    image: 'debian',
    machine: 'n2-standard-4',
    snapshots: 'daily-backups-eu',
  })
  site.vms('ad', [US_A, US_B, US_C], {
    role: 'ad',
    image: 'windows',
    machine: 'e2-standard-4',
    snapshots: 'daily-backups',
  })
  site.vms('queue-worker', [US_B], {
    role: 'batch',
    image: 'debian',
    machine: 'e2-standard-2',
    snapshots: 'daily-backups',
    madeBy: 'queue-workers',
  })
  site.vms('edge-proxy', [US_C], { role: 'app', image: 'cos', machine: 'e2-standard-2', snapshots: 'daily-backups' })
  site.vms('legacy-reports', [US_C], {
    role: 'app',
    image: 'windows',
    machine: 'n1-standard-4',
    snapshots: 'daily-backups',
  })
  site.post(`zones/${US_C}/instances/legacy-reports-1/stop`, {})
  for (const name of ['ledger-data', 'ledger-journal']) {
    const resourcePolicies = [...policyLinks(US, 'ledger-consistency'), ...policyLinks(US, 'daily-backups')]
    site.post(`regions/${US}/disks`, {
      name,
      sizeGb: 500,
      replicaZones: [`zones/${US_A}`, `zones/${US_B}`],
      resourcePolicies,
    })
  }
}
