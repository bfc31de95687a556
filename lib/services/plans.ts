import { setTimeout as sleep } from 'node:timers/promises'
import { limitOf, requireAccess } from '@/lib/auth/authorize'
import type { Actor } from '@/lib/common/actor'
import { AppError } from '@/lib/common/errors'
import type { Wire } from '@/lib/common/outcome'
import type { Plan } from '@/lib/common/plan'
import type { PlanLabel } from '@/lib/common/plan-label'
import { sentJson } from '@/lib/common/sent-json'
import { parseInSlices, stringifyInSlices } from '@/lib/common/sliced-json'
import type { PlanInput } from '@/lib/engine/plan'
import { publicHeading, publicPlan, secretsOf } from '@/lib/engine/planned'
import { coauthorsOf, proposingTokenOf } from '@/lib/governance/parties'
import { preview, withEarlierSecrets, withVerdicts, type Previewed, type PreviewJob } from '@/lib/preview'
import { parsePlanRequest } from '@/lib/preview/plan-input'
import type { StoredPlan } from '@/lib/records/plan'
import type { Runtime } from '@/lib/runtime'
import { lockedPlan, lookUpPlan, savePlan, savePlanUnlessSensitive } from '@/lib/store/plans'
import { loadRulebook } from '@/lib/store/rulebooks'
import { findRunOfPlan } from '@/lib/store/runs'
import { sensitiveValuesIn } from '@/lib/store/sensitive-values'
import { abandoned } from '@/lib/workers/messages'
import { requireAccessToRecord } from './access'
import { gcpFor } from './cloud'
import { planShownTo } from './concealment'
import { withHintAllowance } from './hint-allowance'
import { sizeOf } from './preview-size'
import { currentRates } from './rates'
import { projectsStoodFor } from './shared-projects'
import { shownStanding } from './standing'
import { veiledPlan, veilOfPlan } from './veil'

function planIn(answer: Wire<Plan>): Promise<Plan> {
  return parseInSlices(Buffer.from(answer)) as Promise<Plan>
}

interface PreviewOptions extends Pick<PreviewJob, 'isTyped'> {
  /** The plan is not stored, so it can't be opened or applied. */
  isTrial?: boolean
}

/** What a new plan is called, and the runs that it puts right. */
type Sequel = PlanLabel & Pick<StoredPlan, 'recovers'>

async function previewAndStore(
  runtime: Runtime,
  actor: Actor,
  asked: PreviewJob['asked'],
  {
    origin,
    signal,
    json,
    isTyped,
    isTrial,
    label,
  }: PreviewOptions & { label?: Sequel; origin?: StoredPlan; signal?: AbortSignal; json?: Uint8Array },
): Promise<Wire<Plan>> {
  const { settings, store, workers } = runtime
  const coauthors = await coauthorsOf(store, actor, origin)
  const sharedProjects = await projectsStoodFor(runtime, actor, 'input' in asked ? asked.input : asked.request)
  const job = {
    isTyped,
    resumes: origin?.resumes,
    recovers: label?.recovers,
    label: { title: label?.title, link: label?.link },
    actor,
    coauthors,
    proposedWith: proposingTokenOf(actor, origin),
    settings,
    sharedProjects,
    rates: currentRates(runtime, actor),
  }
  const size = sizeOf(asked)
  const asker = { person: actor.email, looksQuick: size === 'short', signal }
  const inWorker = async (): Promise<Previewed> => {
    const whole = { ...job, rulebook: await loadRulebook(store) }
    return json
      ? workers.run('previewJson', { ...whole, json }, asker)
      : workers.run('preview', { ...whole, asked }, asker)
  }
  const here = (): Promise<Previewed> => {
    // The embedded database works on this thread, so it waits until the reads have left for Google.
    const rulebook = sleep(1).then(() => loadRulebook(store))
    // A preview that fails never asks for it.
    rulebook.catch(() => {})
    return withHintAllowance(() => preview(gcpFor(runtime, actor), { ...job, rulebook, asked }, signal))
  }
  let previewed = await (size === 'small' ? here() : inWorker()).finally(() => {
    if (signal?.aborted) throw abandoned()
  })
  if (isTrial || !(await savePlanUnlessSensitive(store, previewed.packed, previewed.projects))) {
    const earlier = await sensitiveValuesIn(store, previewed.projects)
    if (earlier.size > 0) {
      previewed = await (size === 'small'
        ? withEarlierSecrets(previewed, earlier)
        : workers.run('withEarlierSecrets', [previewed, earlier], asker))
    }
    if (!isTrial) await savePlan(store, previewed.packed)
  }
  if (!limitOf(actor)) return previewed.answer
  const plan = await planIn(previewed.answer)
  return String(await stringifyInSlices(await veiledPlan(runtime, actor, plan)))
}

/** Previews a request and stores the plan, unless `signal` says that the caller has gone. It sends no write to Google. */
export async function createPlanJson(
  runtime: Runtime,
  actor: Actor,
  request: unknown,
  signal?: AbortSignal,
  { isTyped, isTrial }: PreviewOptions = {},
): Promise<Wire<Plan>> {
  requireAccess(runtime, actor, 'proposer')
  const asked = { request: withHintAllowance(() => parsePlanRequest(request)) }
  return previewAndStore(runtime, actor, asked, {
    label: asked.request,
    signal,
    isTyped,
    isTrial,
    json: sentJson.get(request as object),
  })
}

/** The same, for callers that look into the plan. */
export async function createPlan(
  runtime: Runtime,
  actor: Actor,
  request: unknown,
  signal?: AbortSignal,
  options?: PreviewOptions,
): Promise<Plan> {
  return planIn(await createPlanJson(runtime, actor, request, signal, options))
}

/** Like `createPlan`, for manifests that the server has made itself, perhaps from the plan `origin`. */
export async function planInput(
  runtime: Runtime,
  actor: Actor,
  input: PlanInput,
  origin?: StoredPlan,
  label: Sequel | undefined = origin,
): Promise<Plan> {
  const secrets = origin && secretsOf(origin.changes)
  return planIn(await previewAndStore(runtime, actor, { input: { ...input, secrets } }, { origin, label }))
}

/** The stored plan, if the actor may see all of its projects. */
export async function loadPlan(runtime: Runtime, actor: Actor, id: string): Promise<StoredPlan> {
  requireAccess(runtime, actor, 'viewer')
  const plan = await lookUpPlan(runtime.store, id)
  if (plan === 'locked') throw lockedPlan()
  if (!plan)
    throw new AppError('not_found', 'There is no such plan. Previews that are never applied are removed after a while.')
  requireAccessToRecord(runtime, actor, 'viewer', plan.projects)
  return plan
}

/** Unlike the plan itself, it needs no answer from Google. */
export async function getPlanTitle(runtime: Runtime, actor: Actor, id: string): Promise<string> {
  const plan = await loadPlan(runtime, actor, id)
  return (await veilOfPlan(runtime, actor, plan)).over(publicHeading(plan)).title
}

export async function getPlan(runtime: Runtime, actor: Actor, id: string): Promise<Plan> {
  const plan = await loadPlan(runtime, actor, id)
  const run = await findRunOfPlan(runtime.store, id)
  const whole = run ? publicPlan(plan, run.id) : withVerdicts(plan, await shownStanding(runtime, actor, plan, false))
  return veiledPlan(runtime, actor, planShownTo(actor, whole))
}
