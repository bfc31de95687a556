import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { ComputeProject, ZONE } from './support/compute'
import { startConsole } from './support/console'
import { absent, groupManifest, templateManifest } from './support/node-group-specs'

let app
let google
const group = (spec, name?) => groupManifest(google.id, spec, name)
const template = (spec?, name?) => templateManifest(google.id, spec, name)
const verbs = (change) => change.calls.map(({ method, path }) => (method === 'POST' ? path.split('/').at(-1) : method))
const said = (items) => items.map(({ path, message }) => `${path}: ${message}`)
const shared = (...ids) => ({
  shareType: 'SPECIFIC_PROJECTS',
  projectMap: Object.fromEntries(ids.map((projectId) => [projectId, { projectId }])),
})

beforeAll(async () => void (app = await startConsole()))
beforeEach(() => void (google = new ComputeProject(app.cloud)))
afterAll(() => app.close())

describe('editing a group of three nodes', () => {
  test.each([
    [{ maintenancePolicy: 'default', maintenanceInterval: 'AS_NEEDED', description: '' }, []],
    [{ autoscalingPolicy: null, shareSettings: null, maintenanceWindow: null, initialSize: 9 }, []],
    [{ size: 5 }, ['addNodes']],
    [{ size: 0 }, ['deleteNodes']],
    [{ maintenanceWindow: { startTime: '4:00' }, description: 'x' }, ['PATCH']],
    [{ size: 4, nodeTemplate: 'next', description: 'x' }, ['setNodeTemplate', 'PATCH', 'addNodes']],
    [{ size: 9, autoscalingPolicy: { mode: 'ON', maxNodes: 9 } }, ['PATCH']],
  ])('%j sends %j', async (edit, calls) => {
    await google.addGroup(3)
    await google.addTemplate('next')
    expect((await app.converge(group(edit))).flatMap(verbs)).toEqual(calls)
  })

  test.each([
    [{ autoscalingPolicy: { mode: 'ON' } }, /^spec.autoscalingPolicy.maxNodes: .*required/],
    [{ autoscalingPolicy: { minNodes: 3, maxNodes: 2 } }, /^spec.autoscalingPolicy.minNodes: /],
    [{ nodeTemplate: 'n3' }, /^spec.nodeTemplate: .*Did you mean n2\?/],
    [{ nodeTemplate: null }, /^spec.nodeTemplate: .*required/],
    [{ nodeTemplate: 'regions/us-east1/nodeTemplates/n2' }, /^spec.nodeTemplate: .*own project and region/],
    [{ maintenanceInterval: 'RECURRENT' }, /^spec.maintenanceInterval: .*not n2-node-80-640/],
    [{ maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP', size: 1 }, /^spec.size: .*at least 2/],
    [
      { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP', maintenanceWindow: { startTime: '08:00' } },
      /^spec.maintenanceWindow/,
    ],
    [
      { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP', autoscalingPolicy: { mode: 'ON', maxNodes: 5 } },
      /ONLY_SCALE_OUT/,
    ],
    [{ shareSettings: { shareType: 'SPECIFIC_PROJECTS' } }, /^spec.shareSettings.projectMap: /],
    [{ locationHint: 'elsewhere' }, /^spec.locationHint: .*no call that changes it/],
  ])('%j is one problem', async (edit, pattern) => {
    await google.addGroup(3)
    expect(said(await app.problems(group(edit)))).toEqual([expect.stringMatching(pattern)])
  })
})

test('a maintenance setting is patched with a warning, never replaced', async () => {
  await google.addGroup(1)
  const plan = await app.plan(group({ maintenancePolicy: 'RESTART_IN_PLACE' }))
  expect(plan.changes[0]).toMatchObject({ action: 'update', disruption: 'none' })
  expect(said(plan.warnings)).toEqual([expect.stringMatching(/^spec.maintenancePolicy: .*read-back/)])
})

describe('no call leaves the group in a state that Google refuses', () => {
  const C2 = { nodeType: 'c2-node-60-240' }
  const MINIMAL = { serverBinding: { type: 'RESTART_NODE_ON_MINIMAL_SERVERS' } }
  const scaling = (mode) => ({ autoscalingPolicy: { mode, maxNodes: 5 } })
  const recurrent = { maintenanceInterval: 'RECURRENT' }

  test.each([
    [scaling('ON'), {}, scaling('ONLY_SCALE_OUT'), MINIMAL, ['PATCH', 'setNodeTemplate']],
    [scaling('ONLY_SCALE_OUT'), MINIMAL, scaling('ON'), {}, ['setNodeTemplate', 'PATCH']],
    [recurrent, C2, { maintenanceInterval: null }, {}, ['PATCH', 'setNodeTemplate']],
    [
      scaling('ON'),
      {},
      { ...scaling('ONLY_SCALE_OUT'), ...recurrent },
      { ...C2, ...MINIMAL },
      ['PATCH', 'setNodeTemplate', 'PATCH'],
    ],
  ])('from %j on %j to %j on %j', async (live, oldTemplate, edit, newTemplate, calls) => {
    await google.addGroup(1, live, oldTemplate)
    await google.addTemplate('next', newTemplate)
    expect((await app.converge(group({ ...edit, nodeTemplate: 'next' }))).flatMap(verbs)).toEqual(calls)
  })

  test('it shrinks to the limit of recurrent maintenance before it gets that', async () => {
    await google.addGroup(21, {}, C2)
    expect((await app.converge(group({ size: 20, ...recurrent }))).flatMap(verbs)).toEqual(['deleteNodes', 'PATCH'])
  })
})

test('a group of one node grows before it starts to migrate within itself', async () => {
  await google.addGroup(1)
  const changes = await app.converge(group({ size: 3, maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP' }))
  expect(changes.flatMap(verbs)).toEqual(['addNodes', 'PATCH'])
})

test("the autoscaler's size is left alone with a warning, until autoscaling is off", async () => {
  await google.addGroup(2, { autoscalingPolicy: { mode: 'ON', minNodes: 1, maxNodes: 5 } })
  const plan = await app.plan(group({ size: 4 }))
  expect([plan.changes[0].action, ...said(plan.warnings)]).toEqual([
    'none',
    expect.stringMatching(/^spec.size: The autoscaler/),
  ])
  const changes = await app.converge(group({ size: 4, autoscalingPolicy: { mode: 'OFF' } }))
  expect(changes.flatMap(verbs)).toEqual(['PATCH', 'addNodes'])
})

test('the list of projects is a whole value, and a share type that rules it out clears it in plain sight', async () => {
  await google.addGroup(1, { shareSettings: shared('guest-a', 'guest-b') })
  await app.converge(group({ shareSettings: shared('guest-b', 'guest-c') }))
  expect((await google.get(`${ZONE}/nodeGroups/hosts`)).shareSettings).toEqual(shared('guest-b', 'guest-c'))
  const [change] = await app.converge(group({ shareSettings: { shareType: 'LOCAL' } }))
  expect(change.fields.map(({ path, after }) => [path, after])).toEqual([
    ['shareSettings.shareType', 'LOCAL'],
    ['shareSettings.projectMap', null],
  ])
})

test('a project is the same by its id and by its number', async () => {
  const number = (await app.cloud.get('/v3/projects/guest-a')).name.replace('projects/', '')
  await google.addGroup(1, { shareSettings: shared(number) })
  await app.expectSettled(group({ shareSettings: shared('guest-a') }))
})

test('shrinking spares nodes with VMs and the holdback node, and says how far it can go', async () => {
  await google.addGroup(4, { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP' })
  for (const name of ['db-1', 'db-2']) await google.addVm(name, { group: 'hosts', machine: 'n2-standard-80' })
  expect(said(await app.problems(group({ size: 2 })))).toEqual([
    expect.stringMatching(/^spec.size: .*Choose 3 or more/),
  ])
  await app.converge(group({ size: 3 }))
  expect((await google.nodes()).flatMap((node) => node.instances ?? [])).toHaveLength(2)
})

test('a replaced template keeps the settings that were not named', async () => {
  const gpus = [{ acceleratorType: 'nvidia-tesla-t4', acceleratorCount: 4 }]
  await app.converge(template({ nodeType: 'n1-node-96-624', accelerators: gpus, nodeAffinityLabels: { tier: 'gold' } }))
  const [change] = await app.converge(template({ description: 'GPUs' }))
  expect(change).toMatchObject({
    action: 'replace',
    disruption: 'destroys',
    fields: [{ path: 'description', replaces: true }],
  })
  expect(change.calls[1].body).toMatchObject({ accelerators: gpus, nodeAffinityLabels: { tier: 'gold' } })
})

test('a template is replaced after its group has moved off it', async () => {
  await google.addGroup(1)
  const changes = await app.converge([
    template({ description: 'new' }),
    group({ nodeTemplate: 'next' }),
    template(undefined, 'next'),
  ])
  expect(changes.map(({ name, action }) => `${action} ${name}`)).toEqual(['create next', 'update hosts', 'replace n2'])
})

test('a new group cannot use a template that the same plan deletes', async () => {
  await google.addTemplate()
  const problems = await app.problems([absent(template()), group({ nodeTemplate: 'n2', size: 1 })])
  expect(said(problems)).toEqual([expect.stringMatching(/^spec.nodeTemplate: This plan deletes/)])
})

test.each([
  [{}, /^spec.nodeType: .*required/],
  [{ nodeType: 'n2-node-80-64' }, /Did you mean n2-node-80-640\?/],
  [{ nodeType: 'c2-node-60-240', cpuOvercommitType: 'ENABLED' }, /^spec.cpuOvercommitType: /],
  [{ nodeType: 'n2-node-80-640', nodeTypeFlexibility: { cpus: 96 } }, /rule each other out/],
  [
    { nodeType: 'n1-node-96-624', accelerators: [{ acceleratorType: 'nvidia-tesla-t4', acceleratorCount: 2 }] },
    /Use 4/,
  ],
])('the template %j is one problem', async (spec, pattern) => {
  expect(said(await app.problems(template(spec)))).toEqual([expect.stringMatching(pattern)])
})

test('a zone that does not exist is a problem, also for a delete', async () => {
  for (const manifest of [group({ nodeTemplate: 'n2', size: 1 }), absent(group({}))]) {
    const problems = await app.problems({ ...manifest, location: 'us-east1-a' })
    expect(said(problems)).toEqual([expect.stringMatching(/^location: .*Did you mean us-east1-b\?/)])
  }
})
