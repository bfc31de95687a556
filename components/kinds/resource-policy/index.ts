import type { KindComponents } from '../extension'
import { AttachmentsControl } from './attachments-control'
import { CronControl, ScheduleZoneControl } from './cron-control'
import { PolicyForecastView } from './forecast'
import { PlacementControl } from './placement-control'
import { SnapshotDaysControl, SnapshotHourControl } from './snapshot-controls'

export const resourcePolicyComponents: KindComponents = {
  controls: {
    attachments: AttachmentsControl,
    cron: CronControl,
    placement: PlacementControl,
    'schedule-zone': ScheduleZoneControl,
    'snapshot-days': SnapshotDaysControl,
    'snapshot-hour': SnapshotHourControl,
  },
  Forecast: PolicyForecastView,
}
