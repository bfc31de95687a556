import { requireAccess, visibleProjects } from '@/lib/auth/authorize'
import type { Actor, Need } from '@/lib/common/actor'
import { AppError, invalid, isAppError } from '@/lib/common/errors'
import {
  holdsAt,
  isFinal,
  type Freeze,
  type Review,
  type ReviewStatus,
  type ReviewSummary,
} from '@/lib/common/governance'
import type { Plan } from '@/lib/common/plan'
import { hasStageToStart } from '@/lib/common/stage-states'
import { publicHeading, publicPlan } from '@/lib/engine/planned'
import { mayApprove } from '@/lib/governance/approvals'
import { auditingRefusal } from '@/lib/governance/audit'
import { conflictOf, issuersOf } from '@/lib/governance/parties'
import { addToReview, lapseReview, withdrawSuperseded } from '@/lib/governance/reviews'
import { freezesAhead, type Standing } from '@/lib/governance/standing'
import { withVerdicts } from '@/lib/preview'
import type { StoredPlan } from '@/lib/records/plan'
import type { Runtime } from '@/lib/runtime'
import { changingTeam } from '@/lib/store/members'
import { findReview, selectReviews } from '@/lib/store/reviews'
import { loadRulebook } from '@/lib/store/rulebooks'
import { findRunOfPlan, type RunRow } from '@/lib/store/runs'
import { planShownTo } from './concealment'
import { assertFresh } from './freshness'
import { numberFromToken, pageSizeOf, type Paging } from './paging'
import { loadPlan } from './plans'
import { presentStanding, shownStanding } from './standing'
import { veilFor, veilOfPlan } from './veil'

const LONGEST_TEXT = 4000

/** Throws `stale`, and lets the plan's review lapse, if the cloud has moved away from it. */
export async function assertStillFresh(runtime: Runtime, actor: Actor, plan: StoredPlan): Promise<void> {
  try {
    await assertFresh(runtime, actor, plan)
  } catch (error) {
    // A plan's own run makes it stale too.
    const isStale = isAppError(error) && error.code === 'stale' && !(await findRunOfPlan(runtime.store, plan.id))
    if (isStale) await lapseReview(runtime.store, plan, error.message)
    throw error
  }
}

/** Those that could still stop a plan's run. */
function inTheWayOf(run: RunRow | undefined, freezes: Freeze[]): Freeze[] {
  if (!run) return freezes
  const start = new Date(Math.max(run.startAt?.getTime() ?? 0, Date.now()))
  if (hasStageToStart(run.stages)) return freezes.filter(({ to }) => start < new Date(to))
  return run.status === 'queued' ? freezes.filter((freeze) => holdsAt(freeze, start)) : []
}

function reviewOf(planId: string, { review, verdicts, refusal, freezes: ahead }: Standing, run?: RunRow): Review {
  const freezes = isFinal(review?.status) ? [] : inTheWayOf(run, ahead)
  const needsApproval = review?.status === 'pending' || verdicts.some(({ effect }) => effect === 'approve')
  const events = review?.events.map(({ covers, issuers, ...event }) => event) ?? []
  return { planId, status: review?.status ?? undefined, events, needsApproval, freezes, refusal }
}

function checkedText(text: string | undefined, path: string, required?: string): string | undefined {
  const trimmed = text?.trim() || undefined
  if (required && !trimmed) throw invalid([{ path, message: required }])
  if ((trimmed?.length ?? 0) > LONGEST_TEXT)
    throw invalid([{ path, message: `Use at most ${LONGEST_TEXT} characters.` }])
  return trimmed
}

function actOnPlan(
  runtime: Runtime,
  actor: Actor,
  { planId, role, action }: { planId: string; role: Need; action: string },
  act: (plan: StoredPlan) => Promise<void>,
): Promise<Review> {
  return auditingRefusal(runtime.store, { who: actor, action, target: `plans/${planId}` }, async (extras) => {
    requireAccess(runtime, actor, role)
    const plan = await loadPlan(runtime, actor, planId)
    extras.projects = plan.projects
    extras.detail = { ...publicHeading(plan) }
    const veil = await veilOfPlan(runtime, actor, plan)
    await act(plan).catch(veil.rethrow)
    const run = await findRunOfPlan(runtime.store, planId)
    return veil.over(reviewOf(planId, await shownStanding(runtime, actor, plan, Boolean(run)), run))
  })
}

/** A plan is open to review until its run, or the run's last stage, has started. */
async function assertOpen({ store }: Runtime, plan: StoredPlan): Promise<{ isUnderWay: boolean }> {
  const run = await findRunOfPlan(store, plan.id)
  const isUnderWay = run !== undefined && run.status !== 'queued'
  if (isUnderWay && !hasStageToStart(run.stages)) throw new AppError('conflict', 'This plan has been applied already.')
  return { isUnderWay }
}

/** A review that is under way is checked against the cloud, so that nobody reads a plan that is already stale. */
export async function getPlanWithReview(
  runtime: Runtime,
  actor: Actor,
  planId: string,
): Promise<{ plan: Plan; review: Review }> {
  const { store } = runtime
  const plan = await loadPlan(runtime, actor, planId)
  const [review, run] = await Promise.all([findReview(store, planId), findRunOfPlan(store, planId)])
  if (!run && (review?.status === 'pending' || review?.status === 'approved')) {
    await assertStillFresh(runtime, actor, plan).catch((error: unknown) => {
      if (!isAppError(error)) throw error
    })
  }
  const standing = await shownStanding(runtime, actor, plan, Boolean(run))
  const conflict = actor.email === plan.author ? undefined : await conflictOf(store, plan, actor)
  return (await veilOfPlan(runtime, actor, plan)).over({
    plan: planShownTo(actor, run ? publicPlan(plan, run.id) : withVerdicts(plan, standing)),
    review: { ...reviewOf(planId, standing, run), conflict },
  })
}

export async function getReview(runtime: Runtime, actor: Actor, planId: string): Promise<Review> {
  return (await getPlanWithReview(runtime, actor, planId)).review
}

export function requestReview(runtime: Runtime, actor: Actor, planId: string, note?: string): Promise<Review> {
  return actOnPlan(runtime, actor, { planId, role: 'proposer', action: 'plan.request-review' }, async (plan) => {
    const text = checkedText(note, 'note')
    if (await findRunOfPlan(runtime.store, planId))
      throw new AppError('conflict', 'This plan has been applied already.')
    if (plan.changes.every(({ action }) => action === 'none'))
      throw new AppError('conflict', 'This plan changes nothing.')
    const status = (await findReview(runtime.store, planId))?.status
    // Asking again takes no approval back.
    if (status === 'approved' && !text) return
    await addToReview(runtime.store, plan, actor, { type: status && text ? 'commented' : 'requested', text })
    if (!status) await withdrawSuperseded(runtime.store, plan, actor)
  })
}

export function commentOnPlan(runtime: Runtime, actor: Actor, planId: string, comment?: string): Promise<Review> {
  return actOnPlan(runtime, actor, { planId, role: 'operator', action: 'plan.comment' }, (plan) =>
    addToReview(runtime.store, plan, actor, {
      type: 'commented',
      text: checkedText(comment, 'comment', 'Write a comment first.'),
    }),
  )
}

export function approvePlan(runtime: Runtime, actor: Actor, planId: string, comment?: string): Promise<Review> {
  return actOnPlan(runtime, actor, { planId, role: 'approver', action: 'plan.approve' }, async (plan) => {
    const conflict = await conflictOf(runtime.store, plan, actor)
    if (conflict) throw new AppError('forbidden', conflict)
    const text = checkedText(comment, 'comment')
    const { isUnderWay } = await assertOpen(runtime, plan)
    // Its earlier stages have moved the cloud, and each later one is checked when it starts.
    if (!isUnderWay) await assertStillFresh(runtime, actor, plan)
    const { demands } = await presentStanding(runtime, actor, plan)
    const issuers = issuersOf(actor)
    await changingTeam(runtime.store, async () => {
      // Access may have been lost while the cloud was read.
      for (const email of [actor.email, ...issuers]) {
        if (!(await mayApprove(runtime, email, plan.projects)))
          throw new AppError('forbidden', `${email} no longer has the access that approving this plan needs.`)
      }
      await addToReview(runtime.store, plan, actor, { type: 'approved', text, covers: demands, issuers })
    })
  })
}

/** An approver rejects a plan; its author may withdraw it the same way. */
export function rejectPlan(runtime: Runtime, actor: Actor, planId: string, comment?: string): Promise<Review> {
  return actOnPlan(runtime, actor, { planId, role: 'operator', action: 'plan.reject' }, async (plan) => {
    const isAuthor = actor.email === plan.author
    if (!isAuthor) requireAccess(runtime, actor, 'approver')
    const text = checkedText(comment, 'comment')
    await assertOpen(runtime, plan)
    await addToReview(runtime.store, plan, actor, { type: isAuthor ? 'withdrawn' : 'rejected', text })
  })
}

/** Lets this one plan through the freezes that hold at a time: by default now, or when its run is to start. */
export function overrideFreeze(
  runtime: Runtime,
  actor: Actor,
  planId: string,
  reason?: string,
  at?: Date,
): Promise<Review> {
  return actOnPlan(runtime, actor, { planId, role: 'admin', action: 'plan.override-freeze' }, async (plan) => {
    const text = checkedText(reason, 'reason', 'Say why the freeze is overridden. The audit keeps the reason.')
    await assertOpen(runtime, plan)
    const [rulebook, review] = await Promise.all([loadRulebook(runtime.store), findReview(runtime.store, planId)])
    const { startAt } = (await findRunOfPlan(runtime.store, planId)) ?? {}
    const time = at ?? new Date(Math.max(startAt?.getTime() ?? 0, Date.now()))
    const ahead = freezesAhead(rulebook, plan.changes, review, time)
    const freezes = ahead.filter((freeze) => holdsAt(freeze, time))
    if (freezes.length === 0) {
      const advice = ahead.length > 0 ? ' For one that is still to come, give a time within it as at.' : ''
      throw new AppError('conflict', `No freeze blocks this plan${at ? ' at that time' : ''}.${advice}`)
    }
    await addToReview(runtime.store, plan, actor, { type: 'overridden', text, freezes })
  })
}

/** With a status, only plans that have not been applied. */
export async function listReviews(
  runtime: Runtime,
  actor: Actor,
  { project, status, ...paging }: Paging & { project?: string; status?: ReviewStatus } = {},
): Promise<{ items: ReviewSummary[]; nextPageToken?: string }> {
  requireAccess(runtime, actor, 'viewer', project ? [project] : [])
  const [size, offset] = [pageSizeOf(paging), numberFromToken(paging) ?? 0]
  const within = visibleProjects(runtime, actor)
  const rows = await selectReviews(runtime.store, { within, project, status }, { offset, limit: size + 1 })
  const { over } = await veilFor(runtime, actor)
  return { items: over(rows.slice(0, size)), nextPageToken: rows.length > size ? String(offset + size) : undefined }
}
