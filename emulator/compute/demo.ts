import type { Demo } from '../core/api'
import { regionOf } from './locations'
import { setQuotaLimit } from './quotas'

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
class Site {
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

function policyLinks(region: string, name: string | undefined): string[] {
  return name ? [`regions/${region}/resourcePolicies/${name}`] : []
}

function snapshots(schedule: object, maxRetentionDays: number, snapshotProperties?: object): object {
  return { snapshotSchedulePolicy: { schedule, retentionPolicy: { maxRetentionDays }, snapshotProperties } }
}

function daily(startTime: string): object {
  return { dailySchedule: { daysInCycle: 1, startTime } }
}

function weekly(startTime: string, ...days: string[]): object {
  return { weeklySchedule: { dayOfWeeks: days.map((day) => ({ day, startTime })) } }
}

const US = 'us-central1'
const EU = 'europe-west1'
const [US_A, US_B, US_C, EU_B, EU_C] = [`${US}-a`, `${US}-b`, `${US}-c`, `${EU}-b`, `${EU}-c`]

function seedProduction(site: Site): void {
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

function seedStaging(site: Site): void {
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

function seedData(site: Site): void {
  site.quota(US, 'M3_CPUS', 256)
  site.quota(US, 'C2_CPUS', 300)
  site.policy(
    US,
    'warehouse-nightly',
    'After the nightly load',
    snapshots(daily('10:00'), 35, { chainName: 'warehouse' }),
  )
  site.policy(US, 'compact-batch', 'Low latency between workers', {
    groupPlacementPolicy: { collocation: 'COLLOCATED', maxDistance: 2 },
  })
  site.policy(US, 'training-throughput', 'For GPU training groups', {
    workloadPolicy: { type: 'HIGH_THROUGHPUT', maxTopologyDistance: 'BLOCK' },
  })
  site.template(US, 'm3-hana', 'm3-node-128-1952', {
    description: 'In-memory warehouse',
    nodeAffinityLabels: { workload: 'hana' },
  })
  site.group(US_B, 'warehouse', 'm3-hana', 1, {
    description: 'SAP HANA, with planned maintenance',
    maintenanceInterval: 'RECURRENT',
  })
  site.vms('hana', [US_B], {
    role: 'db',
    image: 'sles',
    machine: 'm3-ultramem-32',
    group: 'warehouse',
    dataGb: 4000,
    snapshots: 'warehouse-nightly',
  })
  site.vms('batch', [US_C, US_C, US_C], {
    role: 'batch',
    image: 'ubuntu',
    machine: 'c2-standard-30',
    policy: 'compact-batch',
    snapshots: 'warehouse-nightly',
  })
  site.vms('etl-eu', [EU_B, EU_C], { role: 'batch', image: 'rhel', machine: 'n2-standard-8' })
  site.post(`zones/${US_B}/disks`, { name: 'exports', sizeGb: 1000, description: 'Finance exports' })
}

export function seedCompute(demo: Demo): void {
  seedProduction(new Site(demo, 'acme-prod', 'prod'))
  seedStaging(new Site(demo, 'acme-staging', 'staging'))
  seedData(new Site(demo, 'acme-data', 'data'))
}
