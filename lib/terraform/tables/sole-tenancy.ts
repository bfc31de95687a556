import { withValue } from '@/lib/common/paths'
import { relativeLink } from '@/lib/resources/model/ref'
import {
  at,
  neverImported,
  converted,
  unlessDefault,
  beta,
  block,
  blocks,
  legacy,
  map,
  number,
  output,
  resets,
  text,
} from '../mapping/fields'
import { commonFields, type ResourceTable } from '../mapping/table'

export const nodeTemplateTable: ResourceTable = {
  type: 'google_compute_node_template',
  kind: 'NodeTemplate',
  location: 'region',
  body: block({
    name: text,
    ...commonFields('create', 'delete'),
    region: at('location', text),
    description: resets(text),
    node_type: text,
    cpu_overcommit_type: { ...text, filledByProvider: true },
    node_affinity_labels: resets(map),
    node_type_flexibility: block({ cpus: text, memory: text, local_ssd: output }),
    server_binding: block({ type: text }),
    accelerators: resets(blocks({ accelerator_type: text, accelerator_count: number })),
    disks: resets(blocks({ disk_type: text, disk_count: number, disk_size_gb: number })),
    creation_timestamp: output,
    self_link: output,
  }),
}

export const nodeGroupTable: ResourceTable = {
  type: 'google_compute_node_group',
  kind: 'NodeGroup',
  location: 'zone',
  body: block(
    {
      name: text,
      ...commonFields('create', 'update', 'delete'),
      zone: at('location', text),
      description: resets(text),
      node_template: converted(text, { write: (link) => relativeLink(String(link)) }),
      initial_size: neverImported(number),
      size: legacy(number),
      maintenance_policy: text,
      maintenance_interval: beta(unlessDefault(text, 'AS_NEEDED')),
      maintenance_window: resets(block({ start_time: text })),
      autoscaling_policy: block({ mode: text, min_nodes: number, max_nodes: number }),
      share_settings: block({
        share_type: text,
        project_map: block({ id: text, project_id: text }, { repeats: { key: 'id' } }),
      }),
      creation_timestamp: output,
      self_link: output,
    },
    { write: ({ size, ...group }) => withValue(group, 'initialSize', size ?? group.initialSize) },
  ),
}
