import { afterAll, beforeAll, expect, test } from 'vitest'
import { ROUTES } from '@/lib/api/routes'
import type { Plan } from '@/lib/common/plan'
import type { Run } from '@/lib/common/run'
import { getHistory } from '@/lib/services/history'
import { getOverview } from '@/lib/services/overview'
import { loadPlan } from '@/lib/services/plans'
import { getResource } from '@/lib/services/resources'
import { overrideFreeze, requestReview } from '@/lib/services/reviews'
import { getRules, setRules } from '@/lib/services/rules'
import { listNodes } from '@/lib/services/sole-tenant'
import { ComputeProject, DAILY_SNAPSHOTS, REGION, ZONE } from './support/compute'
import { startConsole, type TestConsole, type TestMember } from './support/console'

const [OWN, OTHER] = ['own-project', 'merger-project']
const HIDDEN = /merger|takeover/
const GROUP = `projects/${OWN}/${ZONE}/nodeGroups/hosts`
const POLICY = `projects/${OWN}/${REGION}/resourcePolicies/nightly`

const sharedWith = (...projects: string[]) => ({
  shareType: 'SPECIFIC_PROJECTS',
  projectMap: Object.fromEntries(projects.map((projectId) => [projectId, { projectId }])),
})
const group = (spec: object) => ({ kind: 'NodeGroup', id: GROUP, spec })
const policy = (project: string, name: string) => ({
  kind: 'ResourcePolicy',
  project,
  location: 'us-central1',
  name,
  spec: DAILY_SNAPSHOTS,
})

let app: TestConsole
let member: TestMember
let plans: Plan[]
let runs: Run[]

beforeAll(async () => {
  app = await startConsole()
  const { runtime, actor } = app
  member = await app.addMember('approver', { projects: [OWN] })
  await app.addMember('viewer', { projects: [OTHER] })
  const own = new ComputeProject(app.cloud, OWN)
  await own.addGroup(1, { shareSettings: sharedWith(OTHER) })
  await own.addVm('ours', { group: 'hosts' })
  await new ComputeProject(app.cloud, OTHER).addVm('takeover-db', { group: 'hosts' })

  const mixed = await app.plan([policy(OWN, 'nightly'), policy(OTHER, 'takeover-backups')])
  const sharing = await app.plan(group({ shareSettings: sharedWith(OTHER, 'takeover-two') }))
  runs = [await app.apply(mixed), await app.apply(sharing)]
  await own.call('PATCH', `${ZONE}/nodeGroups/hosts`, { shareSettings: sharedWith(OTHER, 'takeover-three') })

  const denied = await app.plan(policy(OWN, 'denied'))
  await setRules(runtime, actor, {
    rules: [
      {
        name: `only-${OTHER}-policies`,
        when: `change.kind == "ResourcePolicy" && change.project != "${OTHER}"`,
        effect: 'deny',
        message: `Ask the owners of ${OTHER}.`,
      },
      { name: 'Mind takeover-hosts', when: 'change.name != "takeover-hosts"', effect: 'approve' },
      {
        name: 'cap',
        when: 'change.kind == "NodeGroup"',
        effect: 'warn',
        message: `See projects/${OTHER}/${ZONE}/instances/takeover-db.`,
      },
    ],
    freezes: [[OWN, OTHER], [OTHER]].map((projects) => ({
      from: '2020-01-01T00:00:00Z',
      to: '2099-01-01T00:00:00Z',
      reason: `Audit of ${OTHER}`,
      projects,
    })),
  })
  // Straight to the runner, as a scheduled run whose time has come.
  runs.push(await app.finish(await runtime.runner.submit(await loadPlan(runtime, actor, denied.id), actor, new Date())))
  expect(runs.at(-1).error.code).toBe('blocked')
  const unsharing = await app.plan(
    group({ shareSettings: { shareType: 'LOCAL' }, maintenancePolicy: 'RESTART_IN_PLACE' }),
  )
  await requestReview(runtime, actor, unsharing.id, `${OTHER} has to leave`)
  await overrideFreeze(runtime, actor, unsharing.id, `For ${OTHER}`)
  plans = [mixed, sharing, denied, unsharing]
  await app.api('GET', `/resources?project=${OTHER}&refresh=true`)
})
afterAll(() => app.close())

async function textOf(method: string, path: string, body?: object, token = member.token): Promise<string> {
  const init = { method, headers: { authorization: `Bearer ${token}` }, body: body && JSON.stringify(body) }
  return (await app.fetch(`/api/v1${path}`, init)).text()
}

test('no GET route names anything of another project', async () => {
  const ids: Record<string, string[]> = { plans: plans.map(({ id }) => id), runs: runs.map(({ id }) => id) }
  const queries: Record<string, string[]> = {
    '/resources': ['', 'refresh=true', 'q=merger'],
    '/export': ['yaml', 'json', 'terraform'].flatMap((format) => [`format=${format}`, `format=${format}&id=${GROUP}`]),
    '/diagnosis': ['roundTrip=true', `project=${OWN}`],
    '/history': [`resource=${GROUP}`, `resource=${POLICY}`],
    '/history/calls': [`resource=${GROUP}`, `resource=${POLICY}`, `resource=${GROUP}&drift=true`],
    '/audit/export': ['format=csv', 'format=jsonl'],
    '/suggestions': [`kind=NodeGroup&path=shareSettings.projectMap&project=${OWN}`],
  }
  for (const { path } of ROUTES.filter(({ method }) => method === 'GET')) {
    for (const id of (path.includes(':id') && ids[path.split('/')[1]]) || [GROUP]) {
      const filled = path
        .replace(/:id(\{.*\})?/, id)
        .replace(':project', OWN)
        .replace(/:\w+/g, 'none')
      for (const query of queries[path] ?? ['', `project=${OWN}`])
        expect.soft(await textOf('GET', `${filled}?${query}`), `${filled}?${query}`).not.toMatch(HIDDEN)
    }
  }
  expect((await app.api('GET', '/resources?q=merger', undefined, member.token)).body.items).toEqual([])
})

test('nor do previews, refusals and what only pages read', async () => {
  const { runtime } = app
  const answers = [
    await textOf('POST', '/plans', { resources: [policy(OWN, 'another')] }),
    await textOf('POST', '/plans', { resources: [{ kind: 'NodeGroup', id: GROUP, absent: true }] }),
    await textOf('POST', '/plans', { resources: [group({ size: 0 })] }),
    await textOf('POST', `/plans/${(await app.plan(policy(OWN, 'another'))).id}/apply`, {}),
    await textOf('POST', `/plans/${plans[3].id}/approve`, {}),
    await textOf('POST', `/plans/${plans[0].id}/apply`, {}),
    await textOf('POST', `/runs/${runs[0].id}/revert`),
    await textOf('POST', `/runs/${runs[1].id}/revert`),
    JSON.stringify([await listNodes(runtime, member, GROUP), await getOverview(runtime, member, {})]),
  ]
  for (const answer of answers) expect.soft(answer).not.toMatch(HIDDEN)
  expect(answers[1]).toContain('2 VMs (`ours`, and 1 from outside this project)')
  expect(answers[3]).toContain('denies `another`. Ask the owners of [hidden].')
  expect((await getRules(runtime, member)).rules).toMatchObject([{ name: 'cap', when: 'change.kind == "NodeGroup"' }])
  expect(JSON.stringify(await listNodes(runtime, app.actor, GROUP))).toContain('takeover-db')
})

test('the history shows their part of a run that also touched another project', async () => {
  expect((await getHistory(app.runtime, member, POLICY)).items).toMatchObject([
    { action: 'create', isPart: true, run: { title: 'Create resource policy nightly', projects: [OWN] } },
  ])
})

test('their export changes nothing, and their edit of the sharing keeps the projects that they cannot see', async () => {
  const resources = JSON.parse(await textOf('GET', `/export?id=${GROUP}&format=json`))
  expect((await app.plan(resources, member)).changes).toMatchObject([{ action: 'none' }])

  const { spec } = await getResource(app.runtime, member, GROUP)
  const standIns = Object.keys((spec.shareSettings as { projectMap: object }).projectMap)
  const { id } = await app.plan(group({ shareSettings: { projectMap: [...standIns, 'newcomer'] } }), member)
  expect((await app.api('GET', `/plans/${id}`)).body.changes[0].fields[0].after).toEqual(
    sharedWith(OTHER, 'takeover-two', 'takeover-three', 'newcomer').projectMap,
  )
  const stranger = group({ shareSettings: sharedWith('other-project-000000000000') })
  expect((await app.problems(stranger))[0].message).toMatch(/stands for a project that no node group/)
})
