import type { Freeze, Review, Rulebook, Verdict } from '@/lib/common/governance'
import { sameJson } from '@/lib/common/json'
import type { StoredPlan } from '@/lib/engine/planned'
import type { Store } from '@/lib/store'
import { findReview, type ReviewRow } from '@/lib/store/reviews'
import { loadRulebook } from '@/lib/store/rulebooks'
import { freezesOn, judgeByRules } from './rules/judge'

export interface Standing {
  /** Less those that an approval or an override has settled. */
  verdicts: Verdict[]
  /** The freezes that block it. */
  freezes: Freeze[]
  review?: ReviewRow
  refusal?: Review['refusal']
}

function freezeVerdict({ to, reason }: Freeze): Verdict {
  return {
    effect: 'freeze',
    message: `Changes are frozen until ${to} (${reason}). An admin can override the freeze for this plan.`,
  }
}

function refusalOf(verdicts: Verdict[], review: ReviewRow | undefined): Review['refusal'] {
  const said = (...effects: Verdict['effect'][]): string =>
    verdicts
      .filter(({ effect }) => effects.includes(effect))
      .map(({ message }) => message)
      .join(' ')
  if (said('deny', 'freeze')) return { code: 'blocked', message: said('deny', 'freeze') }
  if (review?.status === 'rejected') {
    const { actor, text } = review.events.findLast(({ type }) => type === 'rejected') ?? {}
    return { code: 'blocked', message: `${actor} rejected this plan${text ? `: ${text}` : '.'}` }
  }
  if (review?.status === 'lapsed') {
    return {
      code: 'stale',
      message: 'The cloud changed after this preview, so its review has lapsed. Preview the change again.',
    }
  }
  const waiting = review?.status === 'pending' ? 'This plan was sent for review, and is waiting for approval.' : ''
  return said('approve') || waiting ? { code: 'approval_required', message: said('approve') || waiting } : undefined
}

/** Where a plan stands with these rules, the freezes at a time, and its review. A new plan has no review. */
export function standingUnder(
  rulebook: Rulebook,
  plan: Pick<StoredPlan, 'changes'>,
  review: ReviewRow | undefined,
  at: Date = new Date(),
): Standing {
  const overridden = review?.events.flatMap((event) => event.freezes ?? []) ?? []
  const freezes = freezesOn(rulebook.freezes, plan.changes, at).filter(
    (freeze) => !overridden.some((other) => sameJson(other, freeze)),
  )
  const verdicts = [
    ...judgeByRules(rulebook.rules, plan.changes).filter(
      ({ effect }) => effect !== 'approve' || review?.status !== 'approved',
    ),
    ...freezes.map(freezeVerdict),
  ]
  return { verdicts, freezes, review, refusal: refusalOf(verdicts, review) }
}

/** The same, with today's rules and the review as it is stored. */
export async function standingOf(store: Store, plan: StoredPlan, at?: Date): Promise<Standing> {
  const [rulebook, review] = await Promise.all([loadRulebook(store), findReview(store, plan.id)])
  return standingUnder(rulebook, plan, review, at)
}
