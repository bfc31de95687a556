import { limitOf, requireAccess, visibleProjects } from '@/lib/auth/authorize'
import type { Actor, Need } from '@/lib/common/actor'
import { AppError, invalid } from '@/lib/common/errors'
import { needsConfirmation } from '@/lib/common/plan'
import { headingIn } from '@/lib/common/plan-label'
import { assertMayWrite } from '@/lib/common/read-only'
import { FAILURE_LASTS, hasEnded, type Aftermath, type Run, type RunStatus, type RunSummary } from '@/lib/common/run'
import { containsWord } from '@/lib/common/search'
import { endingWith } from '@/lib/common/signals'
import type { RunStage } from '@/lib/common/stage'
import { DAY, MINUTE } from '@/lib/common/time'
import { listed, quoted } from '@/lib/common/words'
import { judged } from '@/lib/engine/judged'
import { publicHeading } from '@/lib/engine/planned'
import { followRun, readRun } from '@/lib/engine/run/view'
import { auditingRefusal, recordAudit } from '@/lib/governance/audit'
import type { StoredPlan } from '@/lib/records/plan'
import type { Runtime } from '@/lib/runtime'
import {
  findRun,
  findRunOfPlan,
  hasResourceWith,
  lockRun,
  putRightAmong,
  requestCancel,
  runSummary,
  selectRunChoices,
  selectRuns,
  wakeWithStages,
  type RunChoices,
  type RunRow,
} from '@/lib/store/runs'
import { requireAccessToRecord } from './access'
import { gcpFor } from './cloud'
import { lookAtFleet } from './fleet'
import { pageByPosition, type Paging } from './paging'
import { loadPlan } from './plans'
import { assertStillFresh } from './reviews'
import { veilFor, veilOfPlan, type Veil } from './veil'

export interface ApplyOptions {
  /** The ids of the changes that delete or replace. */
  confirm?: readonly string[]
  /** The run stays queued until then, and is checked again when it starts. */
  startAt?: Date
}

export interface RunQuery extends Paging {
  project?: string
  /** A resource's id. A cluster's stands for its pools too. */
  resource?: string
  /** The address of whoever applied it. */
  actor?: string
  /** Words, each of which a run must show or have in the id of a resource. */
  q?: string
  status?: RunStatus
  /** Only the last week's failed runs that are not put right. */
  unresolved?: boolean
}

const MOST_WORDS = 10
const MOST_RESOURCES_OFFERED = 200
const READING_PATIENCE_MS = 3_000
const MOST_DAYS_AHEAD = 90
/** A start this far back means now: the form counts in minutes, and clocks differ. */
const GRACE_MS = MINUTE
const LEFT_ALONE =
  'This console is read-only and works on no run. The run waits, also to be cancelled, unless a console that may write has the same database.'

function assertSchedulable(startAt: Date | undefined): void {
  const aheadMs = startAt ? startAt.getTime() - Date.now() : 0
  if (aheadMs > -GRACE_MS && aheadMs <= MOST_DAYS_AHEAD * DAY) return
  throw invalid([
    { path: 'startAt', message: `Choose a start in the future, at most ${MOST_DAYS_AHEAD} days from now.` },
  ])
}

function assertConfirmed(plan: StoredPlan, confirm: readonly string[]): void {
  const confirmed = new Set(confirm)
  const missing = plan.changes.filter((change) => needsConfirmation(change) && !confirmed.has(change.id))
  if (missing.length === 0) return
  throw new AppError(
    'confirmation_required',
    `This plan destroys ${listed(missing.map(({ id }) => id))}. Name ${missing.length === 1 ? 'it' : 'each'} in confirm to go ahead.`,
  )
}

async function startRun(runtime: Runtime, actor: Actor, plan: StoredPlan, options: ApplyOptions): Promise<RunRow> {
  const { confirm = [], startAt } = options
  assertSchedulable(startAt)
  try {
    await runtime.runner.hooks.admit({
      plan,
      actor,
      moment: 'apply',
      startAt: startAt ?? new Date(),
      judged: judged(gcpFor(runtime, actor), plan),
      read: (_key, load) => load(),
    })
    assertConfirmed(plan, confirm)
    await assertStillFresh(runtime, actor, plan)
  } catch (error) {
    // Applied twice at once, a plan can be made stale by its own run.
    const run = await findRunOfPlan(runtime.store, plan.id)
    return run ?? (await veilOfPlan(runtime, actor, plan)).rethrow(error)
  }
  return runtime.runner.submit(plan, actor, startAt)
}

/** Starts the plan's run. A plan has one: applying it again answers with that run. */
export async function applyPlan(
  runtime: Runtime,
  actor: Actor,
  planId: string,
  options: ApplyOptions = {},
): Promise<Run> {
  const attempt = { who: actor, action: 'plan.apply', target: `plans/${planId}` }
  const run = await auditingRefusal(runtime.store, attempt, async (extras) => {
    requireAccess(runtime, actor, 'operator')
    const plan = await loadPlan(runtime, actor, planId)
    extras.projects = plan.projects
    extras.detail = { ...publicHeading(plan) }
    assertMayWrite(runtime.settings)
    return (await findRunOfPlan(runtime.store, plan.id)) ?? startRun(runtime, actor, plan, options)
  })
  return shownRun(runtime, actor, run)
}

function veilOfRun(runtime: Runtime, actor: Actor, { steps }: Run): Promise<Veil> {
  return veilFor(
    runtime,
    actor,
    steps.map(({ changeId }) => changeId),
  )
}

function withNote({ settings }: Runtime, run: Run): Run {
  return settings.readOnly && !hasEnded(run.status) ? { ...run, note: LEFT_ALONE } : run
}

async function shownRun(runtime: Runtime, actor: Actor, row: RunRow): Promise<Run> {
  const run = await readRun(runtime.store, row)
  return (await veilOfRun(runtime, actor, run)).over(withNote(runtime, run))
}

/** The stored run, if the actor has the role in all of its projects. */
export async function loadRun(runtime: Runtime, actor: Actor, id: string, need: Need = 'viewer'): Promise<RunRow> {
  requireAccess(runtime, actor, need)
  const run = await findRun(runtime.store, id)
  if (!run) throw new AppError('not_found', 'There is no such run.')
  requireAccessToRecord(runtime, actor, need, run.projects)
  return run
}

export async function getRun(runtime: Runtime, actor: Actor, id: string): Promise<Run> {
  return shownRun(runtime, actor, await loadRun(runtime, actor, id))
}

export async function getAftermath(runtime: Runtime, actor: Actor, id: string): Promise<Aftermath> {
  const row = await loadRun(runtime, actor, id)
  const putRight = await putRightAmong(runtime.store, [runSummary(row)])
  return { isPutRight: putRight.has(id), cancelledBy: row.cancelledBy ?? undefined }
}

async function showsWords({ store }: Runtime, run: RunSummary, words: readonly string[]): Promise<boolean> {
  const text = [run.title, run.summary, run.link, run.error?.message, run.actor, ...run.projects]
    .join(' ')
    .toLowerCase()
  for (const word of words)
    if (!containsWord(text, word.toLowerCase()) && !(await hasResourceWith(store, run.id, word))) return false
  return true
}

/** Newest first. A run that also touches a project outside the actor's scope is left out. */
export async function listRuns(
  runtime: Runtime,
  actor: Actor,
  { project, resource, actor: appliedBy, q = '', status, unresolved, ...paging }: RunQuery = {},
): Promise<{ items: RunSummary[]; nextPageToken?: string }> {
  requireAccess(runtime, actor, 'viewer', project ? [project] : [])
  const { store } = runtime
  // A project in which a run has ended is read again, and that shows what is put right.
  if (unresolved) await lookAtFleet(runtime, actor, { project, patienceMs: READING_PATIENCE_MS })
  const words = q.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS)
  const unresolvedSince = unresolved ? new Date(Date.now() - FAILURE_LASTS) : undefined
  const within = visibleProjects(runtime, actor)
  const filter = { within, project, under: resource, actor: appliedBy, words, status, unresolvedSince }
  const { over } = await veilFor(runtime, actor)
  const page = await pageByPosition(
    paging,
    (before, limit) => selectRuns(store, { ...filter, before }, limit),
    async (row) => {
      const run = over(runSummary(row))
      return !limitOf(actor) || (await showsWords(runtime, run, words)) ? run : undefined
    },
  )
  const putRight = await putRightAmong(store, page.items)
  return { ...page, items: page.items.map((run) => (putRight.has(run.id) ? { ...run, isPutRight: true } : run)) }
}

/** The people, projects and resources of the runs that the actor may see. */
export async function getRunChoices(runtime: Runtime, actor: Actor, project?: string): Promise<RunChoices> {
  requireAccess(runtime, actor, 'viewer', project ? [project] : [])
  return selectRunChoices(runtime.store, { within: visibleProjects(runtime, actor), project }, MOST_RESOURCES_OFFERED)
}

/** No further step starts. A call that Google has taken is followed to its end, and a replacement is completed. */
export async function cancelRun(runtime: Runtime, actor: Actor, id: string): Promise<Run> {
  const { store } = runtime
  const run = await loadRun(runtime, actor, id, 'operator')
  const { status, projects, cancelledBy } = run
  await store.transaction(async () => {
    await requestCancel(store, id, actor.email)
    if (!hasEnded(status) && !cancelledBy)
      await recordAudit(store, actor, 'run.cancel', `runs/${id}`, { projects, detail: { ...headingIn(run) } })
  })
  return getRun(runtime, actor, id)
}

/** `undefined`: the named stage has been promoted already, so this is a retry. */
function stageToPromote({ stages, cancelledBy }: RunRow, name: string | undefined): RunStage | undefined {
  const held = stages?.find(({ status }) => status === 'held')
  const stage = name === undefined ? held : stages?.find((one) => one.name === name)
  if (stages && name !== undefined && !stage) {
    const names = listed(stages.map((one) => quoted(one.name)))
    throw invalid([{ path: 'stage', message: `This run has no stage ${quoted(name)}. It has ${names}.` }])
  }
  if (stage?.promotedBy) return undefined
  if (cancelledBy) throw new AppError('conflict', 'This run has been cancelled.')
  if (!stage) throw new AppError('conflict', 'No stage of this run is held.')
  if (stage !== held)
    throw new AppError('conflict', `The stage ${quoted(stage.name)} is not held: its status is ${stage.status}.`)
  return stage
}

/** Lets the held stage start. With its name, a retry never promotes a later one. */
export async function promoteRun(
  runtime: Runtime,
  actor: Actor,
  id: string,
  { stage: name }: { stage?: string } = {},
): Promise<Run> {
  const { store } = runtime
  const [action, target] = ['run.promote', `runs/${id}`]
  await auditingRefusal(store, { who: actor, action, target }, async (extras) => {
    const seen = await loadRun(runtime, actor, id, 'operator')
    const { projects } = seen
    extras.projects = projects
    extras.detail = { ...headingIn(seen) }
    assertMayWrite(runtime.settings)
    // The stage that was held when the request came, however long the lock takes.
    const meant = name ?? stageToPromote(seen, undefined)?.name
    await store.transaction(async () => {
      const run = (await lockRun(store, id)) ?? seen
      const held = stageToPromote(run, meant)
      if (!held || !run.stages) return
      const promotion = { promotedBy: actor.email, promotedAt: new Date().toISOString(), waitingFor: undefined }
      await wakeWithStages(
        store,
        id,
        run.stages.with(run.stages.indexOf(held), { ...held, ...promotion, status: 'pending' }),
      )
      await recordAudit(store, actor, action, target, { projects, detail: { ...extras.detail, stage: held.name } })
    })
  })
  return getRun(runtime, actor, id)
}

/** The run's present state, then each later one. It ends with the run, the signal or the server. */
export async function* watchRun(runtime: Runtime, actor: Actor, id: string, signal: AbortSignal): AsyncGenerator<Run> {
  const run = await loadRun(runtime, actor, id)
  const ended = endingWith(signal, runtime.stopping)
  try {
    let veil: Veil | undefined
    for await (const state of followRun(runtime.store, run, ended.signal)) {
      // The rule that a run fails on may be newer than the stream.
      if (!veil || state.error || state.steps.some(({ error }) => error)) veil = await veilOfRun(runtime, actor, state)
      yield veil.over(withNote(runtime, state))
    }
  } finally {
    ended.abort()
  }
}
