import fc from 'fast-check'
import { merged, some } from './arbitraries'

const weekdays = fc.constantFrom('MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY')
const all = (fields) => fc.record(fields, { noNullPrototype: true })
const packages = fc.shuffledSubarray(['kernel', 'openssl', 'nginx'])
const onlyPackages = fc.shuffledSubarray(['curl', 'sudo'], { minLength: 1 })

export const PATCH_ZONES = ['us-central1-a', 'us-central1-b', 'us-central1-c', 'europe-west1-b', 'europe-west1-c']

export const recurringSchedules = merged(
  all({
    timeZone: all({
      id: fc.constantFrom('UTC', 'America/Chicago', 'Europe/Berlin', 'Australia/Lord_Howe', 'Pacific/Kiritimati'),
    }),
    timeOfDay: some({ hours: fc.nat(23), minutes: fc.constantFrom(0, 30, 59) }),
  }),
  fc.oneof(
    fc.constant({ frequency: 'DAILY' }),
    all({ frequency: fc.constant('WEEKLY'), weekly: all({ dayOfWeek: weekdays }) }),
    all({ frequency: fc.constant('MONTHLY'), monthly: all({ monthDay: fc.constantFrom(-1, 1, 15, 29, 30, 31) }) }),
    all({
      frequency: fc.constant('MONTHLY'),
      monthly: all({
        weekDayOfMonth: merged(
          all({ weekOrdinal: fc.constantFrom(-1, 1, 2, 3, 4), dayOfWeek: weekdays }),
          some({ dayOffset: fc.integer({ min: -30, max: 30 }) }),
        ),
      }),
    }),
  ),
)

export const rollouts = all({
  mode: fc.constantFrom('ZONE_BY_ZONE', 'CONCURRENT_ZONES'),
  disruptionBudget: fc.oneof(
    all({ fixed: fc.integer({ min: 1, max: 4 }) }),
    all({ percent: fc.integer({ min: 1, max: 100 }) }),
  ),
})

export const instanceFilters = fc.oneof(
  fc.constant({ all: true }),
  some({
    zones: fc.shuffledSubarray(PATCH_ZONES, { minLength: 2 }),
    instanceNamePrefixes: fc.shuffledSubarray(['web-', 'db-', 'w'], { minLength: 1 }),
    groupLabels: fc.shuffledSubarray([{ labels: { env: 'prod' } }, { labels: { env: 'dev', tier: '' } }], {
      minLength: 1,
    }),
  }).filter((filter) => Object.keys(filter).length > 0),
)

const scripts = (interpreters, localPath) =>
  merged(
    fc.constantFrom({ localPath }, { gcsObject: { bucket: 'scripts', object: 'drain', generationNumber: '17' } }),
    all({ interpreter: fc.constantFrom(...interpreters) }),
    some({ allowedSuccessCodes: fc.shuffledSubarray([0, 1, 3]) }),
  )
const steps = some({
  linuxExecStepConfig: scripts(['NONE', 'SHELL'], '/opt/drain.sh'),
  windowsExecStepConfig: scripts(['SHELL', 'POWERSHELL'], 'C:\\drain.ps1'),
})

export const patchConfigs = some({
  rebootConfig: fc.constantFrom('DEFAULT', 'ALWAYS', 'NEVER'),
  migInstancesAllowed: fc.boolean(),
  skipUnpatchableVms: fc.boolean(),
  goo: fc.constant({}),
  apt: fc.oneof(
    some({ type: fc.constantFrom('DIST', 'UPGRADE'), excludes: packages }),
    all({ exclusivePackages: onlyPackages }),
  ),
  yum: fc.oneof(
    some({ security: fc.boolean(), minimal: fc.boolean(), excludes: packages }),
    all({ exclusivePackages: onlyPackages }),
  ),
  zypper: fc.oneof(
    some({ withUpdate: fc.boolean(), categories: fc.subarray(['security', 'recommended']) }),
    all({ exclusivePatches: onlyPackages }),
  ),
  windowsUpdate: fc.oneof(
    some({
      classifications: fc.shuffledSubarray(['CRITICAL', 'SECURITY', 'DRIVER']),
      excludes: fc.subarray(['5000001']),
    }),
    fc.constant({ exclusivePatches: ['5000002'] }),
  ),
  preStep: steps,
  postStep: steps,
})

/** Any valid PatchDeployment spec. */
export const patchSpecs = merged(
  all({ instanceFilter: instanceFilters }),
  fc.oneof(
    all({ recurringSchedule: recurringSchedules }),
    all({
      oneTimeSchedule: all({ executeTime: fc.constantFrom('2091-03-01T02:00:00+01:00', '2092-01-01T00:00:00.5Z') }),
    }),
  ),
  some({
    description: fc.constantFrom('', 'Monthly', 'on: "yes"'),
    duration: fc.constantFrom('3600s', '90.5s', null),
    patchConfig: patchConfigs,
    rollout: fc.oneof(rollouts, fc.constant(null)),
    paused: fc.boolean(),
  }),
)
