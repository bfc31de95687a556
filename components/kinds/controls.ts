import type { ComponentType } from 'react'
import type { ControlProps } from '../form/controls/props'
import { ExclusionsControl } from './gke/exclusions-control'
import { NodePoolsControl } from './gke/node-pools-control'
import { ProjectMapControl } from './node-group/project-map-control'
import { DurationControl, RolloutSwitch, TimeOfDayControl } from './patch-deployment/controls'
import { AttachmentsControl } from './resource-policy/attachments-control'
import { CronControl, ScheduleZoneControl } from './resource-policy/cron-control'
import { PlacementControl } from './resource-policy/placement-control'
import { SnapshotDaysControl, SnapshotHourControl } from './resource-policy/snapshot-controls'

/** By the kind's name, then the control's. Each is shown under its field's label, as a group: label the inputs in it. */
export const KIND_CONTROLS: Partial<Record<string, Record<string, ComponentType<ControlProps>>>> = {
  NodeGroup: { 'project-map': ProjectMapControl },
  ResourcePolicy: {
    attachments: AttachmentsControl,
    cron: CronControl,
    placement: PlacementControl,
    'schedule-zone': ScheduleZoneControl,
    'snapshot-days': SnapshotDaysControl,
    'snapshot-hour': SnapshotHourControl,
  },
  PatchDeployment: {
    'time-of-day': TimeOfDayControl,
    'duration-minutes': DurationControl,
    'rollout-switch': RolloutSwitch,
  },
  Cluster: { 'node-pools': NodePoolsControl, 'maintenance-exclusions': ExclusionsControl },
}
