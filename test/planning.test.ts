import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { ComputeProject, ZONE } from './support/compute'
import { startConsole } from './support/console'
import { absent, groupManifest, templateManifest } from './support/node-group-specs'
import { ownWarnings } from './support/policies'

let app
let google
const group = (spec) => groupManifest(google.id, spec)
const HOSTS = `${ZONE}/nodeGroups/hosts`
const reads = async () => (await app.cloud.get(`/emulator/v1/requests?project=${google.id}`)).items

beforeAll(async () => void (app = await startConsole()))
beforeEach(() => void (google = new ComputeProject(app.cloud)))
afterEach(() => app.cloud.clearFaults())
afterAll(() => app.close())

describe('a plan to grow a group from 2 to 3 nodes', () => {
  async function planned() {
    await google.addGroup(2)
    return app.plan(group({ size: 3 }))
  }

  test.each([
    [
      'it has grown',
      () => google.call('POST', `${HOSTS}/addNodes`, { additionalNodeCount: 2 }),
      /size of .* is no longer as shown/,
    ],
    [
      'autoscaling is on',
      () => google.call('PATCH', HOSTS, { autoscalingPolicy: { mode: 'ON', maxNodes: 4 } }),
      /size/,
    ],
    ['it is gone', () => google.call('DELETE', HOSTS), /changed since this preview/],
    [
      'it was made anew',
      async () => {
        await google.call('DELETE', HOSTS)
        await google.call('POST', `${ZONE}/nodeGroups?initialNodeCount=2`, {
          name: 'hosts',
          nodeTemplate: 'regions/us-central1/nodeTemplates/n2',
        })
      },
      /deleted and created again/,
    ],
  ])('is stale once %s', async (_what, meanwhile, message) => {
    const plan = await planned()
    await meanwhile()
    await expect(app.start(plan)).rejects.toMatchObject({ code: 'stale', message: expect.stringMatching(message) })
    expect(await app.writes(google.id)).toEqual([])
  })

  test("applies, and keeps a colleague's edit of another field", async () => {
    const plan = await planned()
    await google.call('PATCH', HOSTS, { description: 'theirs' })
    await app.apply(plan)
    expect(await google.get(HOSTS)).toMatchObject({ size: 3, description: 'theirs' })
  })
})

test('a delete is stale once a VM has landed on the group', async () => {
  await google.addGroup(1)
  const plan = await app.plan(absent(group({})))
  await google.addVm('late', { group: 'hosts' })
  await expect(app.start(plan)).rejects.toMatchObject({ code: 'stale', message: expect.stringContaining('late') })
})

test('all problems come at once, each with its file, line and resource', async () => {
  const content = `kind: NodeGroup\nname: hosts\nspec:\n  nodeTemplate: nowhere\n  size: many\n---\nkind: Teapot\n`
  const problems = await app.problems({
    files: [
      { name: 'a.yaml', content },
      { name: 'notes.txt', content: '' },
    ],
    defaults: { project: google.id, zone: 'us-central1-a' },
  })
  const id = `projects/${google.id}/${HOSTS}`
  expect(problems.map(({ file, line, path, resource }) => [file, line, path, resource])).toEqual([
    ['notes.txt', undefined, undefined, undefined],
    ['a.yaml', 5, 'spec.size', id],
    ['a.yaml', 4, 'spec.nodeTemplate', id],
    ['a.yaml', 7, 'kind', undefined],
  ])
})

test('many resources are read by listing', async () => {
  const many = Array.from({ length: 60 }, (_, index) => templateManifest(google.id, undefined, `t-${index}`))
  expect((await app.plan(many)).changes).toHaveLength(60)
  expect((await reads()).filter(({ path }) => path.includes('nodeTemplates'))).toHaveLength(1)
})

test('a preview warns of a missing permission, and stops once it is granted', async () => {
  await app.cloud.arrange({
    kind: 'missing-permission',
    project: google.id,
    permission: 'compute.nodeTemplates.create',
  })
  const warnings = async () => (await app.plan(templateManifest(google.id))).warnings.map(({ message }) => message)
  expect(await warnings()).toEqual([expect.stringContaining('lack compute.nodeTemplates.create')])
  await app.cloud.clearFaults()
  expect(await warnings()).toEqual([])
})

test('a preview warns when its groups together need more CPUs than the quota has free', async () => {
  await app.cloud.call('PUT', '/emulator/v1/quotas', {
    project: google.id,
    region: 'us-central1',
    metric: 'N2_CPUS',
    limit: 250,
  })
  await google.addGroup(1)
  const second = groupManifest(google.id, { nodeTemplate: 'n2', size: 2 }, 'second')
  expect(ownWarnings(await app.plan(second))).toEqual([])
  const warnings = ownWarnings(await app.plan([second, group({ size: 2 })]))
  expect(warnings).toMatchObject([
    { path: 'spec.size', message: expect.stringMatching(/240 more of the N2_CPUS .* 170 of 250/) },
  ])
})
