import type { KindComponents } from '../extension'
import { DurationControl, RolloutSwitch, TimeOfDayControl } from './controls'
import { PatchForecastView } from './forecast'

export const patchDeploymentComponents: KindComponents = {
  controls: {
    'time-of-day': TimeOfDayControl,
    'duration-minutes': DurationControl,
    'rollout-switch': RolloutSwitch,
  },
  Forecast: PatchForecastView,
}
