import { numberAt, objectAt, textAt, textsAt } from '@/lib/common/paths'
import { dayName, HOUR, WEEKDAYS } from '@/lib/common/time'
import { listed } from '@/lib/common/words'
import type { PlannedChange } from '@/lib/engine/planned'
import { lastSegment } from '@/lib/resources/model/ref'
import { clockTime } from '@/lib/resources/patch-deployment/describe'
import { SNAPSHOTS, VM_SCHEDULE } from '@/lib/resources/resource-policy/types'
import { clashesBetween, overlapping, sharingVms, type Clash } from '../calendar/clashes'
import { type Routine, type Span } from '../calendar/timetable'
import { editing, type Fix, type Flaw, type Rule, type Scene } from './rule'

const SCHEDULE = 'recurringSchedule'

type Weekday = (typeof WEEKDAYS)[number]

/** The hour nearest to `usual` at which runs that now start at `usual` would meet none of the others. */
function clearHour(spans: readonly Span[], usual: number, others: readonly (readonly Span[])[]): number | undefined {
  const nearestFirst = Array.from({ length: 24 }, (_, hour) => hour).sort(
    (a, b) => Math.abs(a - usual) - Math.abs(b - usual),
  )
  return nearestFirst.find((hour) => {
    const shift = (hour - usual) * HOUR
    const moved = spans.map(({ start, end }) => ({ start: start + shift, end: end + shift }))
    return others.every((other) => overlapping(moved, other).length === 0)
  })
}

/** Moves a deployment clear of the obstacles: to another hour, or with `day` also to that day of each week. */
function moving({ timetable }: Scene, patch: Routine, obstacles: Routine[], day?: Weekday): Fix | undefined {
  const { resource } = patch
  const weekly = day && { frequency: 'WEEKLY', weekly: { dayOfWeek: day } }
  const spans = timetable.patchSpans({
    ...resource.spec,
    recurringSchedule: { ...objectAt(resource.spec, SCHEDULE), ...weekly },
  })
  const others = [...new Set(sharingVms([patch], obstacles).map(({ other }) => other.spans))]
  const hours = clearHour(spans, numberAt(resource.spec, `${SCHEDULE}.timeOfDay.hours`) ?? 0, others)
  if (hours === undefined) return undefined
  const timeOfDay = { ...objectAt(resource.spec, `${SCHEDULE}.timeOfDay`), hours }
  const label = `Patch ${day ? `on ${dayName(day)}s ` : ''}at ${clockTime(timeOfDay)}`
  return editing(resource, label, { [SCHEDULE]: { ...weekly, timeOfDay } })
}

function fixFor(scene: Scene, patch: Routine, against: 'downtimes' | 'snapshots'): Fix | undefined {
  const frequency = textAt(patch.resource.spec, `${SCHEDULE}.frequency`)
  if (!frequency) return undefined
  const downtimes = scene.timetable.downtimes()
  const both = [...downtimes, ...scene.timetable.snapshots()]
  if (against === 'snapshots') return moving(scene, patch, both)
  // Missing a VM is the greater evil: to end that, a fix may settle for an hour with snapshots, or for one day a week.
  for (const day of [undefined, ...(frequency === 'MONTHLY' ? [] : WEEKDAYS)]) {
    const fix = moving(scene, patch, both, day) ?? moving(scene, patch, downtimes, day)
    if (fix) return fix
  }
  return undefined
}

function flawsOf(
  scene: Scene,
  against: 'downtimes' | 'snapshots',
  inWords: (clash: Clash, vms: string) => string,
): Flaw[] {
  const { timetable } = scene
  const others = timetable[against]()
  const fixes = new Map<Routine, Fix | undefined>()
  return clashesBetween(timetable.patchRuns(), others).map((clash) => {
    const { routine, other, vms } = clash
    if (!fixes.has(routine)) fixes.set(routine, fixFor(scene, routine, against))
    return {
      resource: routine.resource.id,
      key: other.resource.id,
      related: [other.resource.id, ...vms],
      message: inWords(clash, listed(vms.map(lastSegment))),
      fix: fixes.get(routine),
    }
  })
}

function movesPatchesOr(block: string): (change: PlannedChange) => boolean {
  return ({ kind, target, fields }) =>
    target !== undefined &&
    (kind === 'PatchDeployment' ||
      (objectAt(target, block) !== undefined && textsAt(target, 'attachments').length > 0)) &&
    fields.some(({ path }) => path !== 'description')
}

export const patchWhileStopped: Rule = {
  name: 'patch-while-stopped',
  severity: 'high',
  needs: ['PatchDeployment', 'ResourcePolicy', 'vms'],
  causedBy: movesPatchesOr(VM_SCHEDULE),
  find: (scene) =>
    flawsOf(scene, 'downtimes', ({ routine, other, spans }, vms) => {
      const often = spans.length === routine.spans.length ? 'runs' : 'sometimes runs'
      return `${routine.resource.name} ${often} while the schedule ${other.resource.name} has ${vms} stopped, and a stopped VM is not patched.`
    }),
}

export const snapshotDuringPatching: Rule = {
  name: 'snapshot-during-patching',
  severity: 'medium',
  needs: ['PatchDeployment', 'ResourcePolicy', 'vms', 'disks'],
  causedBy: movesPatchesOr(SNAPSHOTS),
  find: (scene) =>
    flawsOf(
      scene,
      'snapshots',
      ({ routine, other }, vms) =>
        `${other.resource.name} snapshots ${vms} during the patch window of ${routine.resource.name}, so a snapshot may hold a half-patched system.`,
    ),
}
