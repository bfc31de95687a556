import { expect, test } from 'vitest'
import { maintenanceWindowsBetween } from './maintenance-windows'

const recurring = (recurrence: string) => ({
  recurringWindow: { recurrence, window: { startTime: '2026-01-03T22:00:00Z', endTime: '2026-01-04T10:00:00Z' } },
})

test.each([
  { window: {}, to: '03-09', starts: [] },
  {
    window: { dailyMaintenanceWindow: { startTime: '23:00' } },
    to: '03-03',
    starts: ['02-28T23', '03-01T23', '03-02T23'],
  },
  { window: recurring('FREQ=WEEKLY;BYDAY=SA,SU'), to: '03-09', starts: ['02-28T22', '03-06T22', '03-07T22'] },
  { window: recurring('FREQ=MONTHLY;BYSETPOS=1;BYDAY=SA'), to: '04-30', starts: ['03-06T22', '04-03T22'] },
  { window: recurring('FREQ=SECONDLY'), to: '03-09', starts: [] },
  { window: recurring('whenever'), to: '03-09', starts: [] },
])('$window opens at $starts, counting one that is open already', ({ window, to, starts }) => {
  const spec = { maintenancePolicy: { window } }
  const found = maintenanceWindowsBetween(spec, new Date('2027-03-01T00:00Z'), new Date(`2027-${to}T00:00Z`))
  expect(found.map(({ start }) => start.toISOString().slice(5, 13))).toEqual(starts)
})
