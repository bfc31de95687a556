import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { READY_MADE_RULES } from '@/lib/common/ready-made-rules'
import { markV1Withdrawals } from '@/lib/governance/reviews'
import { getCalendar } from '@/lib/services/calendar'
import {
  approvePlan,
  commentOnPlan,
  getReview,
  listReviews,
  overrideFreeze,
  rejectPlan,
  requestReview,
} from '@/lib/services/reviews'
import { getRules, setRules, tryRule } from '@/lib/services/rules'
import { applyPlan } from '@/lib/services/runs'
import { ComputeProject, ZONE } from './support/compute'
import { startConsole } from './support/console'
import { absent, groupManifest, templateManifest } from './support/node-group-specs'
import { startReceiver } from './support/receiver'

let app, google, author, reviewer, operator
const group = (spec, name?) => groupManifest(google.id, spec, name)
const inForce = (rules, freezes = []) => setRules(app.runtime, app.actor, { rules, freezes })
const effects = (plan) => plan.warnings.flatMap(({ effect }) => effect ?? [])
const refused = (work, code, message = /./) =>
  expect(work).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000)
const FOUR_EYES = { name: 'four eyes', when: 'true', effect: 'approve' }

beforeAll(async () => {
  app = await startConsole()
  author = await app.addMember('approver')
  reviewer = await app.addMember('approver')
  operator = await app.addMember('operator')
})
beforeEach(async () => {
  await inForce([])
  google = new ComputeProject(app.cloud)
  await google.addGroup(1)
})
afterAll(() => app.close())

describe('rules', () => {
  test.each([
    ['change.spec.size + 1 > 3', ['warn']],
    ['change.live.size == 1 && change.location == "us-central1-a" && change.action == "update"', ['warn']],
    ['change.fields.exists(f, f.path == "size" && f.after > f.before)', ['warn']],
    ['change.calls.exists(call, call.path.endsWith("/addNodes"))', ['warn']],
    ['change.kind == "Cluster"', []],
    ['change.spec.nothing == 1', ['deny']],
    ['change.name', ['deny']],
  ])('a warning rule on %s says %j', async (when, said) => {
    await inForce([{ name: 'rule', when, effect: 'warn' }])
    expect(effects(await app.plan([templateManifest(google.id), group({ size: 3 })]))).toEqual(said)
  })

  test('a rule sees the size and the defaults that a new group will have', async () => {
    await inForce([
      {
        name: 'rule',
        effect: 'warn',
        when: 'change.live == {} && change.spec.size == 4 && change.spec.maintenancePolicy == "DEFAULT"',
      },
    ])
    expect(effects(await app.plan(group({ nodeTemplate: 'n2', initialSize: 4 }, 'new')))).toEqual(['warn'])
  })

  test('a rule made after the preview blocks the apply, in its own words', async () => {
    const plan = await app.plan(group({ size: 9 }))
    await inForce([{ name: 'cap', when: 'change.spec.size > 5', effect: 'deny', message: 'At most five.' }])
    await refused(app.start(plan), 'blocked', /"cap" denies `hosts`. At most five/)
    expect(await app.writes(google.id)).toEqual([])
  })

  test.each([
    [{ rules: [{ ...FOUR_EYES, when: 'change.kind ==' }], freezes: [] }, 'rules[0].when'],
    [{ rules: [{ ...FOUR_EYES, when: 'kind == "Cluster"' }], freezes: [] }, 'rules[0].when'],
    [{ rules: [FOUR_EYES, FOUR_EYES], freezes: [] }, 'rules[1].name'],
    [{ rules: [] }, 'freezes'],
    [
      { rules: [], freezes: [{ from: '2027-01-02T00:00:00Z', to: '2027-01-01T00:00:00Z', reason: 'x' }] },
      'freezes[0].to',
    ],
  ])('%j is not saved', async (rulebook, path) => {
    const { status, body } = await app.api('PUT', '/rules', rulebook)
    expect([status, body.problems.map((problem) => problem.path)]).toEqual([422, [path]])
    expect((await app.api('GET', '/rules')).body).toEqual({ rules: [], freezes: [] })
  })

  test("an editor's save doesn't overwrite a colleague's", async () => {
    const loaded = await getRules(app.runtime, app.actor)
    await inForce([FOUR_EYES])
    await refused(setRules(app.runtime, app.actor, loaded, loaded), 'conflict')
  })

  test('each ready-made rule catches what it names, and fails on no kind', async () => {
    const cluster = (name, spec, location = 'us-central1-a') => ({
      kind: 'Cluster',
      project: google.id,
      location,
      name,
      spec,
    })
    const kept = cluster('kept', { initialNodeCount: 1, resourceLabels: { protected: 'yes' } })
    await app.converge(kept)
    await inForce(READY_MADE_RULES.filter(({ when }) => !/cost|workloads/.test(when)))
    const caughtBy = async (input) => (await app.plan(input)).warnings.flatMap(({ rule }) => rule ?? [])
    const schedule = { instanceFilter: { all: true }, oneTimeSchedule: { executeTime: '2041-01-01T00:00:00Z' } }
    const harmless = [
      group({ size: 2 }),
      templateManifest(google.id, undefined, 'other'),
      cluster('small', { nodePools: [{ name: 'a', nodeCount: 1 }] }),
      {
        kind: 'NodePool',
        project: google.id,
        location: 'us-central1-a',
        cluster: 'kept',
        name: 'b',
        spec: { nodeCount: 1 },
      },
      { kind: 'PatchDeployment', project: google.id, name: 'once', spec: schedule },
      {
        kind: 'ResourcePolicy',
        project: google.id,
        location: 'us-central1',
        name: 'p',
        spec: { diskConsistencyGroupPolicy: {} },
      },
    ]
    expect(await caughtBy(harmless)).toEqual([])
    expect(await caughtBy(absent(group({})))).toEqual(['Review what destroys or restarts'])
    expect(await caughtBy(absent(kept))).toEqual(['Review what destroys or restarts', 'Protect labelled resources'])
    expect(await caughtBy(group({ size: 21 }))).toEqual(['Cap sizes'])
    expect(await caughtBy(cluster('big', { nodePools: [{ name: 'a', nodeCount: 21 }] }))).toEqual(['Cap sizes'])
    expect(await caughtBy(cluster('far', { initialNodeCount: 1 }, 'europe-west10-a'))).toEqual(['Allowed regions'])
  })

  test('a condition can be tried on recent plans', async () => {
    const plan = await app.plan(group({ size: 7 }))
    await app.apply(plan)
    const [latest] = await tryRule(app.runtime, app.actor, { when: 'change.spec.size == 7' })
    expect(latest).toMatchObject({ planId: plan.id, matched: [plan.changes[0].id] })
  })
})

describe('approvals', () => {
  test('come from another approver, cover one plan, and clear the inbox', async () => {
    await inForce([FOUR_EYES])
    const [plan, twin] = [await app.plan(group({ size: 2 }), author), await app.plan(group({ size: 2 }), author)]
    const waiting = async () =>
      (await listReviews(app.runtime, reviewer, { project: google.id, status: 'pending' })).items
    await refused(app.start(plan, author), 'approval_required')
    await requestReview(app.runtime, author, plan.id, 'More room, please')
    expect(await waiting()).toMatchObject([
      { planId: plan.id, author: author.email, title: 'Update node group hosts: Number of nodes 1 → 2' },
    ])
    for (const who of [
      author,
      operator,
      { ...reviewer, issuedBy: author.email },
      { ...reviewer, projects: ['elsewhere'] },
    ]) {
      await refused(approvePlan(app.runtime, who, plan.id), 'forbidden')
    }
    await commentOnPlan(app.runtime, operator, plan.id, 'Looks right')
    const { events } = await approvePlan(app.runtime, reviewer, plan.id)
    expect(events.map(({ type, text }) => [type, text])).toEqual([
      ['requested', 'More room, please'],
      ['commented', 'Looks right'],
      ['approved', undefined],
    ])
    expect(await waiting()).toEqual([])
    await refused(app.start(twin, author), 'approval_required')
    await app.apply(plan, author)
  })

  test('a plan sent for review waits although no rule asks for it, and a rejection is final', async () => {
    const plan = await app.plan(group({ size: 2 }), operator)
    await requestReview(app.runtime, operator, plan.id)
    await refused(app.start(plan, operator), 'approval_required')
    await rejectPlan(app.runtime, reviewer, plan.id, 'Not this week')
    await refused(app.start(plan, operator), 'blocked', /Not this week/)
    await refused(approvePlan(app.runtime, author, plan.id), 'conflict')
  })

  test('a plan that its author takes back is withdrawn, in its status, its lists and the audit', async () => {
    const plan = await app.plan(group({ size: 2 }), operator)
    await requestReview(app.runtime, operator, plan.id)
    expect(await rejectPlan(app.runtime, operator, plan.id)).toMatchObject({
      status: 'withdrawn',
      events: [{ type: 'requested' }, { type: 'withdrawn' }],
      refusal: { code: 'blocked', message: `${operator.email} withdrew this plan.` },
    })
    const listed = async (status) => (await listReviews(app.runtime, app.actor, { project: google.id, status })).items
    expect([await listed('withdrawn'), await listed('rejected')]).toMatchObject([[{ planId: plan.id }], []])
    expect((await app.api('GET', `/audit?target=${plan.id}`)).body.items[0].action).toBe('plan.withdraw')
    await refused(approvePlan(app.runtime, reviewer, plan.id), 'conflict', /withdrawn/)
  })

  test('a withdrawal that format v1 stored as a rejection is told apart at the next start', async () => {
    const { store } = app.runtime
    const plans = [await app.plan(group({ size: 2 }), operator), await app.plan(group({ size: 3 }), operator)]
    await rejectPlan(app.runtime, operator, plans[0].id)
    await rejectPlan(app.runtime, reviewer, plans[1].id)
    await store.query(
      "update reviews set status = 'rejected', events = replace(events, 'withdrawn', 'rejected') where plan_id = $1",
      [plans[0].id],
    )
    await markV1Withdrawals(store)
    expect(await Promise.all(plans.map(({ id }) => getReview(app.runtime, operator, id)))).toMatchObject([
      { status: 'withdrawn', events: [{ type: 'withdrawn' }] },
      { status: 'rejected', events: [{ type: 'rejected' }] },
    ])
  })

  test("lapse when the plan goes stale, and don't come back when the cloud does", async () => {
    const plan = await app.plan(group({ description: 'mine' }), author)
    await approvePlan(app.runtime, reviewer, plan.id)
    await google.call('PATCH', `${ZONE}/nodeGroups/hosts`, { description: 'theirs' })
    expect((await getReview(app.runtime, author, plan.id)).status).toBe('lapsed')
    await google.call('PATCH', `${ZONE}/nodeGroups/hosts`, { description: null })
    await refused(app.start(plan, author), 'stale', /lapsed/)
  })

  test('outlast an apply that a rule refuses, although the plan is stale just then', async () => {
    const plan = await app.plan(group({ description: 'mine' }), author)
    await approvePlan(app.runtime, reviewer, plan.id)
    await inForce([{ name: 'nothing', when: 'true', effect: 'deny' }])
    await google.call('PATCH', `${ZONE}/nodeGroups/hosts`, { description: 'theirs' })
    await refused(app.start(plan, author), 'blocked', /nothing/)
    await google.call('PATCH', `${ZONE}/nodeGroups/hosts`, { description: null })
    await inForce([])
    expect((await app.finish(await app.start(plan, author))).status).toBe('succeeded')
  })
})

describe('a scheduled run', () => {
  async function scheduled(meanwhile) {
    const plan = await app.plan(group({ size: 2 }), author)
    await approvePlan(app.runtime, reviewer, plan.id)
    const startAt = inSeconds(5)
    const run = await applyPlan(app.runtime, author, plan.id, { startAt })
    await meanwhile(plan)
    const ended = await app.finish(run)
    expect(new Date(ended.endedAt) >= startAt).toBe(true)
    return ended.error?.code ?? ended.status
  }

  test.each([
    ['nothing happens', 'succeeded', () => {}],
    [
      'the group grows',
      'stale',
      () => google.call('POST', `${ZONE}/nodeGroups/hosts/addNodes`, { additionalNodeCount: 3 }),
    ],
    ['a rule is added', 'blocked', () => inForce([{ name: 'no', when: 'true', effect: 'deny' }])],
    ['it is rejected', 'blocked', (plan) => rejectPlan(app.runtime, reviewer, plan.id)],
  ])('is checked when it starts: if %s, it ends as %s', async (_what, outcome, meanwhile) => {
    expect(await scheduled(meanwhile)).toBe(outcome)
  })

  test('cannot start in the past', async () => {
    await refused(
      applyPlan(app.runtime, author, (await app.plan(group({ size: 2 }))).id, { startAt: inSeconds(-3600) }),
      'invalid',
    )
  })
})

describe('a freeze', () => {
  const freeze = (from, to) => ({
    from: inSeconds(from).toISOString(),
    to: inSeconds(to).toISOString(),
    reason: 'Year end',
    projects: [google.id],
  })

  test('blocks its own projects, until an admin overrides it for one plan with a reason', async () => {
    await inForce([], [freeze(-60, 3600)])
    await app.converge(templateManifest(app.newProject()))
    const [plan, other] = [await app.plan(group({ size: 2 })), await app.plan(group({ description: 'x' }))]
    expect(effects(plan)).toEqual(['freeze'])
    await refused(app.start(plan), 'blocked', /Year end/)
    await refused(overrideFreeze(app.runtime, reviewer, plan.id, 'Outage'), 'forbidden')
    await refused(overrideFreeze(app.runtime, app.actor, plan.id, ' '), 'invalid')
    await overrideFreeze(app.runtime, app.actor, plan.id, 'Outage')
    await app.apply(plan)
    await refused(app.start(other), 'blocked')
    expect(
      (await app.api('GET', `/audit?target=${plan.id}&action=plan.override-freeze`)).body.items[0].detail.text,
    ).toBe('Outage')
  })

  test('that is still to come is listed with the plan, and can be overridden before or after it is scheduled', async () => {
    const [soon, later] = [freeze(3600, 7200), freeze(9000, 9900)]
    await inForce([], [freeze(-60, -30), soon, later])
    const [plan, scheduled] = [await app.plan(group({ size: 2 })), await app.plan(group({ description: 'x' }))]
    expect((await getReview(app.runtime, author, plan.id)).freezes).toEqual([soon, later])
    await refused(overrideFreeze(app.runtime, app.actor, plan.id, 'Outage'), 'conflict', /still to come/)
    expect((await overrideFreeze(app.runtime, app.actor, plan.id, 'Outage', inSeconds(4000))).freezes).toEqual([later])
    await applyPlan(app.runtime, author, plan.id, { startAt: inSeconds(4000) })

    await applyPlan(app.runtime, author, scheduled.id, { startAt: inSeconds(8000) })
    const added = freeze(7900, 8100)
    await inForce([], [soon, added])
    expect((await getReview(app.runtime, author, scheduled.id)).freezes).toEqual([added])
    expect((await overrideFreeze(app.runtime, app.actor, scheduled.id, 'Agreed')).freezes).toEqual([])
  })

  test('that is still to come refuses a run scheduled into it, and is on the calendar of those who may see it', async () => {
    await inForce([], [freeze(3600, 7200)])
    const plan = await app.plan(group({ size: 2 }))
    await refused(applyPlan(app.runtime, app.actor, plan.id, { startAt: inSeconds(4000) }), 'blocked')
    await app.apply(plan)
    expect((await getCalendar(app.runtime, app.actor, { project: google.id })).items).toMatchObject([
      { source: 'freezes', title: 'Freeze: Year end' },
    ])
    expect((await getRules(app.runtime, { ...operator, projects: ['elsewhere'] })).freezes).toEqual([])
  })
})

describe('a misspelt project', () => {
  const warnings = async (method, path, body) => (await app.api(method, path, body)).body.warnings
  const warning = (path) => [{ path, message: expect.stringMatching(/"acme-prdo".* Did you mean acme-prod\?/) }]
  const projects = ['acme-prod', 'acme-prdo']
  beforeAll(() => app.cloud.get('/v1/projects/acme-prod'))

  test('is caught in a freeze, a member and a webhook', async () => {
    const freezes = [{ from: '2020-01-01T00:00:00Z', to: '2099-01-01T00:00:00Z', reason: 'Year end', projects }]
    expect(await warnings('PUT', '/rules', { rules: [], freezes })).toEqual(warning('freezes[0].projects'))
    expect(await warnings('PUT', '/members/new@example.com', { role: 'viewer', projects })).toEqual(warning('projects'))
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const webhook = { name: 'Channel', url: receiver.url, events: ['drift.found'], projects }
    expect(await warnings('POST', '/webhooks', webhook)).toEqual(warning('projects'))
  })

  test("is caught also if someone has looked for it, and Google's projects can't be listed", async () => {
    await app.runtime.inventory.look(['acme-sttaging'])
    const outage = await app.cloud.arrange({ kind: 'api-disabled', service: 'cloudresourcemanager.googleapis.com' })
    onTestFinished(() => app.cloud.call('DELETE', `/emulator/v1/faults/${outage.id}`))
    const access = { role: 'viewer', projects: ['acme-sttaging'] }
    expect(await warnings('PUT', '/members/new@example.com', access)).toMatchObject([{ path: 'projects' }])
  })

  test.each([
    ['change.project == "acme-prdo"', true],
    ['"acme-prdo" != change["project"]', true],
    ['change.project in ["acme-prod", "acme-prdo"]', true],
    ['["acme-prod", "acme-prdo"].exists(one, change.project == one)', true],
    ['change.id.startsWith("projects/acme-prdo/zones/")', true],
    ['change.project.startsWith("acme-prdo")', true],
    [
      'change.project.startsWith("acme-") && change.id.startsWith("projects/acme") && change.name == "acme-prdo"',
      false,
    ],
  ])('in the rule %s is caught: %s', async (when, isCaught) => {
    const rules = [{ name: 'rule', when, effect: 'deny' }]
    expect(await warnings('PUT', '/rules', { rules, freezes: [] })).toEqual(
      isCaught ? warning('rules[0].when') : undefined,
    )
  })
})
