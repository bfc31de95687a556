import type { ReactNode } from 'react'
import type { Change } from '@/lib/common/plan'
import { KIND_COMPONENTS } from '../kinds'
import type { ForecastProps } from '../kinds/extension'
import { Property, PropertyList } from '../ui/property-list'
import { Time } from '../ui/time'
import { Calls } from './calls'
import { FieldChanges } from './field-changes'

function NextTimes({ forecast }: ForecastProps): ReactNode {
  const lists = { 'Next runs': forecast.nextRuns, 'Next stops': forecast.nextStops }
  return (
    <PropertyList>
      {Object.entries(lists).map(
        ([label, times]) =>
          times?.[0] && (
            <Property key={label} label={label}>
              {times.map((at) => (
                <div key={at}>
                  <Time at={at} format="weekday" />
                </div>
              ))}
            </Property>
          ),
      )}
    </PropertyList>
  )
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <h3 className="text-xs font-semibold">{title}</h3>
      {children}
    </div>
  )
}

/** One change's fields, forecast and calls. */
export function ChangeDetails({ change }: { change: Change }): ReactNode {
  const { id, action, fields, forecast, calls } = change
  const Forecast = KIND_COMPONENTS[change.kind]?.Forecast ?? NextTimes
  return (
    <div className="flex flex-col gap-4">
      {fields.length > 0 && (
        <Part title={action === 'create' ? 'Settings' : 'Changed fields'}>
          <FieldChanges id={id} fields={fields} isNew={action === 'create'} />
        </Part>
      )}
      {forecast && (
        <Part title="Forecast">
          <Forecast forecast={forecast} change={change} />
        </Part>
      )}
      {calls.length > 0 && (
        <Part title={calls.length === 1 ? 'The call to Google' : `The ${calls.length} calls to Google, in order`}>
          <Calls calls={calls} />
        </Part>
      )}
    </div>
  )
}
