import {
  at,
  unlessDefault,
  beta,
  block,
  blocks,
  bool,
  map,
  number,
  output,
  resets,
  text,
  texts,
  type BlockField,
} from '../mapping/fields'
import { commonFields, type ResourceTable } from '../mapping/table'

/** Google's API has an empty object where the provider has `enabled = true`. */
export const presentWhenEnabled: BlockField = block(
  { enabled: bool },
  {
    read: ({ enabled }) => (enabled === false ? undefined : {}),
    write: () => ({ enabled: true }),
  },
)

const topologyMode = beta(unlessDefault(text, 'AUTO_CONNECT'))
const cron = block({ schedule: text })

export const resourcePolicyTable: ResourceTable = {
  type: 'google_compute_resource_policy',
  kind: 'ResourcePolicy',
  location: 'region',
  otherNames: { attachments: 'google_compute_disk_resource_policy_attachment' },
  body: block({
    name: text,
    ...commonFields('create', 'update', 'delete'),
    region: at('location', text),
    description: resets(text),
    snapshot_schedule_policy: block({
      schedule: block({
        hourly_schedule: block({ hours_in_cycle: number, start_time: text }),
        daily_schedule: block({ days_in_cycle: number, start_time: text }),
        weekly_schedule: block({ day_of_weeks: blocks({ day: text, start_time: text }) }),
      }),
      retention_policy: resets(block({ max_retention_days: number, on_source_disk_delete: text }), 'maxRetentionDays'),
      snapshot_properties: resets(
        block(
          { labels: resets(map), storage_locations: texts, guest_flush: resets(bool), chain_name: text },
          {
            // The provider wants one of the other three beside a chain's name.
            write: (properties) => (properties.chainName ? { guestFlush: false, ...properties } : properties),
          },
        ),
      ),
    }),
    instance_schedule_policy: block(
      {
        time_zone: text,
        start_time: resets(text),
        expiration_time: resets(text),
        vm_start_schedule: resets(cron),
        vm_stop_schedule: resets(cron),
      },
      { write: (policy) => ({ timeZone: 'UTC', ...policy }) },
    ),
    group_placement_policy: block(
      {
        vm_count: number,
        availability_domain_count: number,
        collocation: text,
        gpu_topology: text,
        max_distance: beta(number),
        tpu_topology: beta(text),
        slice_count: beta(number),
        accelerator_topology_mode: topologyMode,
      },
      { presenceMatters: true },
    ),
    workload_policy: block({
      type: text,
      max_topology_distance: text,
      accelerator_topology: text,
      accelerator_topology_mode: topologyMode,
    }),
    disk_consistency_group_policy: presentWhenEnabled,
    self_link: output,
  }),
}

function attachmentTable(type: string, location: 'zone' | 'region'): ResourceTable {
  const body = block({ name: text, ...commonFields('create', 'delete'), [location]: at('location', text), disk: text })
  return { type, kind: 'ResourcePolicy', location, body }
}

/** Each is one entry of a policy's `attachments`; its `name` is the policy's. */
export const attachmentTables = [
  attachmentTable('google_compute_disk_resource_policy_attachment', 'zone'),
  attachmentTable('google_compute_region_disk_resource_policy_attachment', 'region'),
]
