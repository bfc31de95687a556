import { numberAt, objectAt, textsAt } from '@/lib/common/paths'
import { listed } from '@/lib/common/words'
import type { PlannedChange } from '@/lib/engine/planned'
import { lastSegment } from '@/lib/resources/model/ref'
import { clockTime } from '@/lib/resources/patch-deployment/describe'
import { SNAPSHOTS, VM_SCHEDULE } from '@/lib/resources/resource-policy/types'
import { clashesBetween, overlapping, sharingVms, type Clash } from '../calendar/clashes'
import { HOUR, type Routine } from '../calendar/timetable'
import { editing, type Fix, type Flaw, type Rule, type Scene } from './rule'

const TIME_OF_DAY = 'recurringSchedule.timeOfDay'

/** Moves a deployment to the nearest hour of its day at which it meets none of the first of these that allows one. */
function movingClearOf(patch: Routine, ...obstacles: Routine[][]): Fix | undefined {
  const { resource, spans } = patch
  if (!resource.spec.recurringSchedule) return undefined
  const now = numberAt(resource.spec, `${TIME_OF_DAY}.hours`) ?? 0
  const nearestFirst = Array.from({ length: 24 }, (_, hour) => hour).sort(
    (a, b) => Math.abs(a - now) - Math.abs(b - now),
  )
  for (const routines of obstacles) {
    const blocked = new Set(sharingVms([patch], routines).map(({ other }) => other.spans))
    const hours = nearestFirst.find((hour) => {
      const shift = (hour - now) * HOUR
      const moved = spans.map(({ start, end }) => ({ start: start + shift, end: end + shift }))
      return [...blocked].every((others) => overlapping(moved, others).length === 0)
    })
    if (hours === undefined) continue
    const timeOfDay = { ...objectAt(resource.spec, TIME_OF_DAY), hours }
    return editing(resource, `Patch at ${clockTime(timeOfDay)}`, { recurringSchedule: { timeOfDay } })
  }
  return undefined
}

function flawsOf(
  { timetable }: Scene,
  against: 'downtimes' | 'snapshots',
  inWords: (clash: Clash, vms: string) => string,
): Flaw[] {
  const others = timetable[against]()
  const fixes = new Map<Routine, Fix | undefined>()
  return clashesBetween(timetable.patchRuns(), others).map((clash) => {
    const { routine, other, vms } = clash
    if (!fixes.has(routine)) {
      const downtimes = timetable.downtimes()
      // Patching a stopped VM is the greater evil, so a fix may settle for an hour with snapshots, and never the reverse.
      const fallback = against === 'downtimes' ? [downtimes] : []
      fixes.set(routine, movingClearOf(routine, [...downtimes, ...timetable.snapshots()], ...fallback))
    }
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
