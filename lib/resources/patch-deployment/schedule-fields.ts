import { isObject, type JsonObject } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { dayName, WEEKDAYS } from '@/lib/common/time'
import { field } from '../model/builders'
import type { Alternatives, Field } from '../model/field'
import { checkTimeZone, suggestTimeZones, timeZoneNamed } from '../time-zones'
import { IN_PLACE } from './calls'
import { clockTime, ORDINALS } from './describe'

const common = { section: 'schedule', change: IN_PLACE }
const hidden = { ...common, control: { type: 'hidden' } } as const
const weekdays = WEEKDAYS.map((value) => ({ value, label: dayName(value) }))

const repeats = (frequency: string) => (spec: JsonObject) => textAt(spec, 'recurringSchedule.frequency') === frequency

function onlyWith(frequency: string): Field['onlyWhen'] {
  return { holds: repeats(frequency), otherwise: `needs frequency ${frequency}. Set that, or remove it.` }
}

export const PATCH_TUESDAY = { weekOrdinal: 2, dayOfWeek: 'TUESDAY' }

export const scheduleFields: Field[] = [
  field.instant({
    path: 'oneTimeSchedule.executeTime',
    label: 'Run at',
    help: 'The time of the one run. It must be in the future.',
    required: true,
    ...common,
  }),
  field.choice({
    path: 'recurringSchedule.frequency',
    label: 'Frequency',
    help: 'How often it runs. It follows from a weekly or monthly block, if one is given.',
    options: [
      { value: 'DAILY', label: 'Daily' },
      { value: 'WEEKLY', label: 'Weekly' },
      { value: 'MONTHLY', label: 'Monthly' },
    ],
    required: true,
    ...common,
  }),
  field.group({
    path: 'recurringSchedule.weekly',
    label: 'A weekly schedule',
    help: 'The day of a weekly run.',
    onlyWhen: onlyWith('WEEKLY'),
    ...common,
  }),
  field.choice({
    path: 'recurringSchedule.weekly.dayOfWeek',
    label: 'Day of the week',
    help: 'Google takes one day. For more, make a deployment for each.',
    options: weekdays,
    shownWhen: repeats('WEEKLY'),
    ...common,
  }),
  field.group({
    path: 'recurringSchedule.monthly',
    label: 'A monthly schedule',
    help: 'The day of a monthly run.',
    onlyWhen: onlyWith('MONTHLY'),
    ...common,
  }),
  field.number({
    path: 'recurringSchedule.monthly.monthDay',
    label: 'Day of the month',
    help: '1 to 31, or -1 for the last day. A month without that day is skipped.',
    min: -1,
    max: 31,
    inWords: (day) => (day === -1 ? 'The last' : String(day)),
    check: (day) => (day === 0 ? 'must be 1 to 31, or -1 for the last day.' : undefined),
    ...common,
  }),
  field.number({
    path: 'recurringSchedule.monthly.weekDayOfMonth.weekOrdinal',
    label: 'Week',
    help: 'Which of the month’s weekdays of that name: 1 to 4, or -1 for the last.',
    control: {
      type: 'choice',
      options: Object.entries(ORDINALS).map(([value, word]) => ({ value, label: `The ${word}` })),
    },
    check: (week) =>
      week in ORDINALS ? undefined : 'must be 1 to 4, or -1 for the last. Not every month has a fifth.',
    required: true,
    ...common,
  }),
  field.choice({
    path: 'recurringSchedule.monthly.weekDayOfMonth.dayOfWeek',
    label: 'Weekday',
    help: 'Patch Tuesday, when Microsoft publishes its updates, is the second Tuesday.',
    options: weekdays,
    required: true,
    ...common,
  }),
  field.number({
    path: 'recurringSchedule.monthly.weekDayOfMonth.dayOffset',
    label: 'Days after',
    help: 'Moves the run this many days later, or earlier if negative. It may cross into another month.',
    min: -30,
    max: 30,

    serverDefault: 0,
    ...common,
  }),
  field.group({
    path: 'recurringSchedule.timeOfDay',
    label: 'Time of day',
    help: 'Wall-clock time in the time zone, so it follows daylight saving.',
    control: { type: 'custom', name: 'time-of-day' },
    inWords: (time) => clockTime(isObject(time) ? time : {}),
    presenceMatters: true,
    required: true,
    ...common,
  }),
  ...(
    [
      ['hours', 'Hour', 23],
      ['minutes', 'Minute', 59],
      ['seconds', 'Second', 59],
      ['nanos', 'Nanosecond', 999_999_999],
    ] as const
  ).map(([part, label, max]) =>
    field.number({
      path: `recurringSchedule.timeOfDay.${part}`,
      label,
      help: `0 to ${max}.`,
      min: 0,
      max,
      serverDefault: 0,
      ...hidden,
    }),
  ),
  field.text({
    path: 'recurringSchedule.timeZone.id',
    label: 'Time zone',
    help: 'An IANA name, like America/Chicago.',
    suggest: suggestTimeZones,
    check: checkTimeZone,
    spelling: (text) => timeZoneNamed(text) ?? text,
    ...common,
  }),
  field.text({
    path: 'recurringSchedule.timeZone.version',
    label: 'Time zone database',
    help: 'A version of the IANA database, like 2019a.',
    ...hidden,
  }),
  field.instant({
    path: 'recurringSchedule.startTime',
    label: 'Not before',
    help: 'The schedule takes effect then; it is not itself a run. Unset: at once.',
    ...common,
  }),
  field.instant({
    path: 'recurringSchedule.endTime',
    label: 'Not after',
    help: 'No run starts after this. Unset: it never ends.',
    ...common,
  }),
  field.toggle({
    path: 'paused',
    section: 'schedule',
    label: 'Paused',
    help: 'A paused deployment starts no jobs. One that is running goes on, and missed runs are not made up.',
    change: ({ after }) => ({ by: 'call', call: after ? 'pause' : 'resume' }),
  }),
]

export const scheduleAlternatives: Alternatives[] = [
  {
    label: 'Schedule',
    section: 'schedule',
    required: true,
    options: [
      {
        path: 'recurringSchedule',
        label: 'Recurring',
        seed: { frequency: 'WEEKLY', timeOfDay: { hours: 4 }, timeZone: { id: 'UTC' } },
      },
      { path: 'oneTimeSchedule', label: 'Once', seed: {} },
    ],
  },
  {
    label: 'Day',
    section: 'schedule',
    required: true,
    options: [
      {
        path: 'recurringSchedule.monthly.weekDayOfMonth',
        label: 'By weekday',
        hint: 'Such as 3 days after Patch Tuesday',
        seed: PATCH_TUESDAY,
      },
      {
        path: 'recurringSchedule.monthly.monthDay',
        label: 'By date',
        hint: 'Such as the 15th, or the last day',
        seed: 1,
      },
    ],
  },
]
