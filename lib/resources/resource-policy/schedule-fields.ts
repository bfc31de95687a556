import { field } from '../model/builders'
import type { Field } from '../model/field'
import { checkTimeZone, suggestTimeZones, timeZoneNamed } from '../time-zones'
import { patched } from './change-rules'
import { cronSpelling, readCron } from './cron'
import { VM_SCHEDULE } from './types'

export const VM_START = `${VM_SCHEDULE}.vmStartSchedule`
export const VM_STOP = `${VM_SCHEDULE}.vmStopSchedule`
export const TIME_ZONE = `${VM_SCHEDULE}.timeZone`

const shared = {
  section: 'vmSchedule',
  change: patched(({ after }) =>
    after === null ? 'Google documents no way to clear this, so the run checks that it went.' : undefined,
  ),
}

function cronField(holder: string, label: string, help: string): Field {
  return field.text({
    ...shared,
    path: `${holder}.schedule`,
    label,
    help,
    drawnBy: 'cron',
    check: (text) => {
      const cron = readCron(text)
      return typeof cron === 'string' ? cron : undefined
    },
    spelling: cronSpelling,
  })
}

export const scheduleFields: Field[] = [
  field.text({
    ...shared,
    path: TIME_ZONE,
    label: 'Time zone',
    help: 'The clock that starts and stops follow, daylight saving included.',
    drawnBy: 'schedule-zone',
    suggest: suggestTimeZones,
    check: (text) => (text === '' ? 'is empty. Choose one, like America/Chicago.' : checkTimeZone(text)),
    spelling: (text) => timeZoneNamed(text) ?? text,
    serverDefault: 'UTC',
    change: patched(),
  }),
  cronField(VM_START, 'Start schedule', 'When VMs start. Google may be up to 15 minutes late.'),
  cronField(VM_STOP, 'Stop schedule', 'When VMs stop. A stop beats a start at the same time.'),
  field.instant({
    ...shared,
    path: `${VM_SCHEDULE}.startTime`,
    label: 'Start date',
    help: 'Nothing starts or stops before this. Unset: at once.',
  }),
  field.instant({
    ...shared,
    path: `${VM_SCHEDULE}.expirationTime`,
    label: 'Expiry',
    help: 'Nothing starts or stops from this on, and VMs stay as they are. Unset: never.',
  }),
]
