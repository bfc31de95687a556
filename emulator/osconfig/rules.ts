import { ApiError } from '../core/errors'
import { snakeCase } from '../core/spelling'
import { isTimeZone } from '../core/time'
import type { DeploymentSettings, ExecStep, PatchSettings, RecurringSchedule } from './types'

export const INSTANCE_URI =
  /^(?:(?:https:\/\/www\.googleapis\.com\/compute\/v1\/)?projects\/(?<project>[^/]+)\/)?zones\/(?<zone>[^/]+)\/instances\/(?<name>[^/]+)$/

/** Refusals name the field as Google does: `PatchDeployment.recurring_schedule.time_of_day`. */
function demand(holds: unknown, path: string, complaint: string = 'missing field'): asserts holds {
  if (holds) return
  const field = path.replace(/\..*/, snakeCase)
  throw new ApiError('INVALID_ARGUMENT', `Violation in ${field} - ${complaint}`)
}

function demandRange(value: number | undefined, min: number, max: number, path: string): void {
  demand((value ?? 0) >= min && (value ?? 0) <= max, path, `must be between ${min} and ${max}`)
}

function checkFilter(filter: PatchSettings['instanceFilter'], at: string): void {
  demand(filter, at)
  const { all, ...criteria } = filter
  const hasCriteria = Object.keys(criteria).length > 0
  demand(all || hasCriteria, at, 'at least one criterion must be specified')
  demand(!all || !hasCriteria, `${at}.all`, 'no other criteria are permitted when true')
  for (const uri of filter.instances ?? [])
    demand(INSTANCE_URI.test(uri), `${at}.instances`, `invalid instance URI "${uri}"`)
  for (const { labels = {} } of filter.groupLabels ?? []) demand(Object.keys(labels).length, `${at}.groupLabels.labels`)
}

function checkStep(step: ExecStep | undefined, at: string): void {
  for (const [system, { localPath, gcsObject, interpreter }] of Object.entries(step ?? {})) {
    const path = `${at}.${system}`
    const isWindows = system === 'windowsExecStepConfig'
    if (gcsObject) {
      demand(gcsObject.bucket, `${path}.gcsObject.bucket`)
      demand(gcsObject.object, `${path}.gcsObject.object`)
      demand(Number(gcsObject.generationNumber), `${path}.gcsObject.generationNumber`)
    } else {
      demand(localPath, `${path}.executable`)
      demand((isWindows ? /^([a-z]:)?[\\/]/i : /^\//).test(localPath), `${path}.localPath`, 'must be an absolute path')
    }
    const isInterpreted = interpreter === 'SHELL' || interpreter === 'POWERSHELL'
    demand(!isWindows || isInterpreted, `${path}.interpreter`, 'must be SHELL or POWERSHELL for Windows')
  }
}

function checkConfig(config: NonNullable<PatchSettings['patchConfig']>, at: string): void {
  for (const manager of ['apt', 'yum', 'zypper', 'windowsUpdate'] as const) {
    const selectors = Object.keys(config[manager] ?? {}).filter((name) => name !== 'type')
    const exclusive = selectors.find((name) => name.startsWith('exclusive'))
    demand(
      !exclusive || selectors.length === 1,
      `${at}.${manager}.${exclusive}`,
      'cannot be specified with other fields',
    )
  }
  checkStep(config.preStep, `${at}.preStep`)
  checkStep(config.postStep, `${at}.postStep`)
}

/** `at` is the name of the request's message. */
export function checkPatchSettings(settings: PatchSettings, at: string): void {
  const { description = '', instanceFilter, patchConfig = {}, duration, rollout } = settings
  demand([...description].length <= 1024, `${at}.description`, 'must be at most 1024 characters')
  checkFilter(instanceFilter, `${at}.instanceFilter`)
  checkConfig(patchConfig, `${at}.patchConfig`)
  demand(!duration?.startsWith('-'), `${at}.duration`, 'must not be negative')
  if (!rollout) return
  const { fixed, percent } = rollout.disruptionBudget ?? {}
  demand(rollout.mode, `${at}.rollout.mode`)
  demand((fixed ?? percent) !== undefined, `${at}.rollout.disruptionBudget`)
  demand(fixed === undefined || fixed >= 1, `${at}.rollout.disruptionBudget.fixed`, 'must be at least 1')
  demandRange(percent, 0, 100, `${at}.rollout.disruptionBudget.percent`)
}

function checkMonthly({ monthDay, weekDayOfMonth }: NonNullable<RecurringSchedule['monthly']>, at: string): void {
  const isOrdinal = (value: number | undefined, max: number): boolean =>
    value === -1 || (value !== undefined && value >= 1 && value <= max)
  if (!weekDayOfMonth) {
    demand(monthDay !== undefined, `${at}.dayOfMonth`)
    return demand(isOrdinal(monthDay, 31), `${at}.monthDay`, 'must be between 1 and 31, or -1')
  }
  demand(isOrdinal(weekDayOfMonth.weekOrdinal, 4), `${at}.weekDayOfMonth.weekOrdinal`, 'must be between 1 and 4, or -1')
  demand(weekDayOfMonth.dayOfWeek, `${at}.weekDayOfMonth.dayOfWeek`)
  demandRange(weekDayOfMonth.dayOffset, -30, 30, `${at}.weekDayOfMonth.dayOffset`)
}

function checkRecurring(schedule: RecurringSchedule, at: string): void {
  const { timeZone, timeOfDay, frequency, weekly, monthly, startTime, endTime } = schedule
  demand(timeZone?.id, `${at}.timeZone`)
  demand(
    /^[A-Z]/.test(timeZone.id) && isTimeZone(timeZone.id),
    `${at}.timeZone.id`,
    `unknown time zone "${timeZone.id}"`,
  )
  demand(timeOfDay, `${at}.timeOfDay`)
  for (const [part, max] of [
    ['hours', 23],
    ['minutes', 59],
    ['seconds', 59],
    ['nanos', 999_999_999],
  ] as const) {
    demandRange(timeOfDay[part], 0, max, `${at}.timeOfDay.${part}`)
  }
  demand(frequency, `${at}.frequency`)
  demand(!weekly || frequency === 'WEEKLY', `${at}.weekly`, `not allowed with frequency ${frequency}`)
  demand(!monthly || frequency === 'MONTHLY', `${at}.monthly`, `not allowed with frequency ${frequency}`)
  if (frequency === 'WEEKLY') demand(weekly?.dayOfWeek, `${at}.weekly${weekly ? '.dayOfWeek' : ''}`)
  if (frequency === 'MONTHLY') {
    demand(monthly, `${at}.monthly`)
    checkMonthly(monthly, `${at}.monthly`)
  }
  demand(
    !startTime || !endTime || Date.parse(startTime) < Date.parse(endTime),
    `${at}.endTime`,
    'must be after start_time',
  )
}

/** `previous` lets a spent one-time deployment be edited as long as its time is left alone. */
export function checkDeployment(settings: DeploymentSettings, now: number, previous?: DeploymentSettings): void {
  checkPatchSettings(settings, 'PatchDeployment')
  if (settings.recurringSchedule) return checkRecurring(settings.recurringSchedule, 'PatchDeployment.recurringSchedule')
  demand(settings.oneTimeSchedule, 'PatchDeployment.schedule')
  const { executeTime } = settings.oneTimeSchedule
  const at = 'PatchDeployment.oneTimeSchedule.executeTime'
  demand(executeTime, at)
  demand(
    Date.parse(executeTime) > now || executeTime === previous?.oneTimeSchedule?.executeTime,
    at,
    'must be in the future',
  )
}
