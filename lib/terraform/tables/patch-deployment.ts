import type { JsonObject } from '@/lib/common/json'
import { without } from '@/lib/common/paths'
import { isZero } from '@/lib/resources/model/equality'
import {
  at,
  neverImported,
  block,
  blocks,
  bool,
  legacy,
  map,
  number,
  numbers,
  output,
  resets,
  text,
  texts,
  type BlockField,
  type Fields,
} from '../mapping/fields'
import { commonFields, type ResourceTable } from '../mapping/table'
import { presentWhenEnabled } from './resource-policy'

const script = block({
  local_path: text,
  interpreter: { ...text, refusedByProvider: (interpreter) => interpreter === 'NONE' },
  allowed_success_codes: numbers,
  gcs_object: block({ bucket: text, object: text, generation_number: text }),
})
const step = resets(block({ linux_exec_step_config: resets(script), windows_exec_step_config: resets(script) }))

function packageManager(fields: Fields, options?: Partial<BlockField>): BlockField {
  return resets(block(fields, options))
}

/** Of two alternatives, generated files spell out the one that is not in use as zero. */
function withoutIdleZero(values: JsonObject): JsonObject {
  const used = Object.entries(values).filter(([, value]) => value !== 0)
  return used.length > 0 ? Object.fromEntries(used) : values
}

const recurringSchedule = block(
  {
    start_time: text,
    end_time: resets(text),
    time_zone: block({ id: text, version: text }),
    // The provider wants at least one part, also at midnight.
    time_of_day: block(
      { hours: number, minutes: number, seconds: number, nanos: number },
      { write: (time) => ({ hours: 0, ...time }) },
    ),
    weekly: block({ day_of_week: text }),
    monthly: block(
      {
        month_day: number,
        week_day_of_month: block({ week_ordinal: number, day_of_week: text, day_offset: resets(number) }),
      },
      { read: withoutIdleZero },
    ),
    last_execute_time: output,
    next_execute_time: output,
  },
  {
    // Terraform has no argument for the frequency: the blocks decide it.
    read: (schedule) => ({
      ...schedule,
      frequency: schedule.monthly ? 'MONTHLY' : schedule.weekly ? 'WEEKLY' : 'DAILY',
    }),
    write: (schedule) => without(schedule, 'frequency'),
  },
)

export const patchDeploymentTable: ResourceTable = {
  type: 'google_os_config_patch_deployment',
  kind: 'PatchDeployment',
  body: block({
    patch_deployment_id: neverImported(at('name', text)),
    ...commonFields('create', 'delete'),
    description: resets(text),
    duration: resets(text),
    instance_filter: block({
      all: bool,
      zones: resets(texts),
      instances: resets(texts),
      instance_name_prefixes: resets(texts),
      group_labels: resets(blocks({ labels: map })),
    }),
    one_time_schedule: block({ execute_time: text }),
    recurring_schedule: recurringSchedule,
    patch_config: resets(
      block(
        {
          reboot_config: text,
          mig_instances_allowed: resets(bool),
          skip_unpatchable_vms: resets(bool),
          apt: packageManager({ type: text, excludes: resets(texts), exclusive_packages: resets(texts) }),
          // Of the empty blocks that Google keeps, the provider sees only this one.
          yum: packageManager(
            {
              security: resets(bool),
              minimal: resets(bool),
              excludes: resets(texts),
              exclusive_packages: resets(texts),
            },
            { presenceMatters: true, placeholder: { name: 'security', value: false } },
          ),
          zypper: packageManager({
            with_optional: bool,
            with_update: bool,
            categories: texts,
            severities: texts,
            excludes: resets(texts),
            exclusive_patches: resets(texts),
          }),
          windows_update: packageManager({
            classifications: resets(texts),
            excludes: resets(texts),
            exclusive_patches: resets(texts),
          }),
          goo: presentWhenEnabled,
          pre_step: step,
          post_step: step,
        },
        {
          presenceMatters: true,
          placeholder: { name: 'reboot_config', value: '', notCounting: ['mig_instances_allowed'] },
          write: (config) => (isZero(config) ? undefined : config),
        },
      ),
    ),
    rollout: resets(
      block({
        mode: text,
        disruption_budget: block(
          { fixed: number, percentage: at('percent', number), percent: legacy(number) },
          { read: withoutIdleZero, write: ({ percentage, ...budget }) => ({ percent: percentage, ...budget }) },
        ),
      }),
    ),
    name: output,
    create_time: output,
    update_time: output,
    last_execute_time: output,
  }),
}
