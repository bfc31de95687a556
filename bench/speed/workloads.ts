// The same resources, as manifests and as Terraform.

export const REGION = 'us-central1'
export const ZONE = 'us-central1-a'

export function policySpec(retentionDays: number): object {
  const schedule = { dailySchedule: { daysInCycle: 1, startTime: '04:00' } }
  return { snapshotSchedulePolicy: { schedule, retentionPolicy: { maxRetentionDays: retentionDays } } }
}

/** All keep snapshots for 7 days, but the first for `firstRetention`. */
export function policyManifests(project: string, count: number, firstRetention: number = 7): object[] {
  return Array.from({ length: count }, (_, index) => ({
    kind: 'ResourcePolicy',
    project,
    location: REGION,
    name: `policy-${index}`,
    spec: policySpec(index === 0 ? firstRetention : 7),
  }))
}

export function policiesInTerraform(count: number, firstRetention: number = 7): string {
  return `resource "google_compute_resource_policy" "policy" {
  count  = ${count}
  name   = "policy-\${count.index}"
  region = "${REGION}"
  snapshot_schedule_policy {
    schedule {
      daily_schedule {
        days_in_cycle = 1
        start_time    = "04:00"
      }
    }
    retention_policy {
      max_retention_days = count.index == 0 ? ${firstRetention} : 7
    }
  }
}
`
}

export function clusterManifest(project: string): object {
  return { kind: 'Cluster', project, location: ZONE, name: 'cluster', spec: { initialNodeCount: 1 } }
}

export const CLUSTER_IN_TERRAFORM = `resource "google_container_cluster" "cluster" {
  name               = "cluster"
  location           = "${ZONE}"
  initial_node_count = 1
}
`
