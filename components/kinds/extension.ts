import type { ComponentType } from 'react'
import type { Change, Forecast } from '@/lib/common/plan'
import type { ControlProps } from '../form/controls/props'

export interface ForecastProps {
  forecast: Forecast
  change: Change
}

/** What a kind adds to forms and previews. Its panels and header actions are in `app/(console)/_kinds`. */
export interface KindComponents {
  /** By the `name` of a custom control. Each is shown under its field's label, as a group: label the inputs in it. */
  controls?: Record<string, ComponentType<ControlProps>>
  /** Unset: the next runs and stops are listed. */
  Forecast?: ComponentType<ForecastProps>
}
