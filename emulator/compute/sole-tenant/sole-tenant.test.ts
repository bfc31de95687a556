import { describe, expect, test } from 'vitest'
import { ComputeProject, REGION, vmBody, ZONE } from '@/test/support/compute'
import { computeForFile } from '@/test/support/compute-for-file'

const { emulator, project } = await computeForFile()

const HOSTS = `${ZONE}/nodeGroups/hosts`
const MIGRATING = { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP' }
const vmCounts = async () => (await project.nodes()).map((node) => node.instances?.length ?? 0).sort()

describe('templates', () => {
  test('defaults are filled in, and every affinity key is kept', async () => {
    const nodeAffinityLabels = JSON.parse('{"__proto__":"a","constructor":"b"}')
    await project.addTemplate('constructor', { nodeAffinityLabels, disks: [{ diskType: 'local-ssd', diskCount: 16 }] })
    const template = await project.get(`${REGION}/nodeTemplates/constructor`)
    expect(template).toMatchObject({
      status: 'READY',
      region: project.link(REGION),
      serverBinding: { type: 'RESTART_NODE_ON_ANY_SERVER' },
      disks: [{ diskSizeGb: 375 }],
    })
    expect(Object.keys(template.nodeAffinityLabels)).toEqual(['__proto__', 'constructor'])
  })

  test.each([
    [{ nodeType: null }, /^required: .*resource.nodeType/],
    [{ nodeType: 'n9-node-1-1' }, /No zone/],
    [{ name: 'Upper' }, /resource.name.*regex/],
    [{ nodeTypeFlexibility: { cpus: 'any' } }, /together/],
    [{ nodeType: 'c2-node-60-240', cpuOvercommitType: 'ENABLED' }, /overcommit/],
    [{ accelerators: [{ acceleratorType: 'nvidia-tesla-t4', acceleratorCount: 4 }] }, /series n1/],
    [{ disks: [{ diskType: 'local-ssd', diskCount: 3 }] }, /16 or 24/],
    [{ nodetype: 'x' }, /Unknown name "nodetype"/],
  ])('%j is refused', async (fields, message) => {
    const body = { name: 't', nodeType: 'n2-node-80-640', ...fields }
    expect(await project.refusal('POST', `${REGION}/nodeTemplates`, body)).toMatch(message)
  })

  test('one in use cannot be deleted', async () => {
    await project.addGroup(0)
    expect(await project.refusal('DELETE', `${REGION}/nodeTemplates/n2`)).toMatch(/^resourceInUse.*nodeGroups\/hosts/)
    await project.call('DELETE', HOSTS)
    expect(await project.refusal('DELETE', `${REGION}/nodeTemplates/n2`)).toBe('accepted')
  })
})

describe('groups', () => {
  test('read back with defaults, and with links in the version of the call', async () => {
    const description = project.link('is-text')
    await project.addGroup(2, { description, size: 9, zone: 'ignored' })
    expect(await project.beta.get(HOSTS)).toEqual({
      kind: 'compute#nodeGroup',
      id: expect.stringMatching(/^\d{19}$/),
      creationTimestamp: expect.stringMatching(/\.\d{3}-0[78]:00$/),
      name: 'hosts',
      description,
      nodeTemplate: project.beta.link(`${REGION}/nodeTemplates/n2`),
      zone: project.beta.link(ZONE),
      selfLink: project.beta.link(HOSTS),
      status: 'READY',
      size: 2,
      autoscalingPolicy: { mode: 'OFF', minNodes: 0 },
      maintenancePolicy: 'DEFAULT',
      maintenanceInterval: 'AS_NEEDED',
      shareSettings: { shareType: 'LOCAL' },
      fingerprint: expect.stringMatching(/^.{11}=$/),
    })
  })

  test.each([
    [{ nodeTemplate: 'n2' }, /URL is malformed/],
    [{ nodeTemplate: `${REGION}/nodeTemplates/gone` }, /^notFound/],
    [{ autoscalingPolicy: { mode: 'ON' } }, /^required.*maxNodes/],
    [{ autoscalingPolicy: { mode: 'ON', minNodes: 3, maxNodes: 2 } }, /minNodes/],
    [{ autoscalingPolicy: { mode: 'ON', maxNodes: 101 } }, /maxNodes.*100/],
    [{ ...MIGRATING, autoscalingPolicy: { mode: 'ON', maxNodes: 5 } }, /ONLY_SCALE_OUT/],
    [{ ...MIGRATING, maintenanceWindow: { startTime: '04:00' } }, /maintenanceWindow/],
    [MIGRATING, /at least 2 nodes/],
    [{ maintenanceWindow: { startTime: '09:00' } }, /startTime/],
    [{ maintenanceWindow: { startTime: '13:00-5' } }, /accepted/],
    [{ maintenanceInterval: 'RECURRENT' }, /node type/],
    [{ maintenanceInterval: 'PERIODIC' }, /AS_NEEDED/],
    [{ shareSettings: { shareType: 'LOCAL', projectMap: { other: { projectId: 'other' } } } }, /projectMap/],
    [{ shareSettings: { shareType: 'SPECIFIC_PROJECTS', projectMap: { one: { projectId: 'two' } } } }, /must equal/],
    [{ shareSettings: { projects: ['other'] } }, /Unknown name "projects"/],
  ])('inserting %j', async (fields, outcome) => {
    await project.addTemplate()
    const body = { name: 'hosts', nodeTemplate: `${REGION}/nodeTemplates/n2`, ...fields }
    expect(await project.refusal('POST', `${ZONE}/nodeGroups?initialNodeCount=1`, body)).toMatch(outcome)
  })

  test('need a count, a free name, and a node type that their own zone offers', async () => {
    await project.addGroup(1, {}, { nodeType: 'm3-node-128-1952' })
    const body = { name: 'hosts', nodeTemplate: `${REGION}/nodeTemplates/n2` }
    const insertIn = (zone: string) => project.refusal('POST', `zones/${zone}/nodeGroups?initialNodeCount=1`, body)
    expect(await project.refusal('POST', `${ZONE}/nodeGroups`, body)).toMatch(/^required.*initialNodeCount/)
    expect(await insertIn('us-central1-a')).toMatch(/^alreadyExists/)
    expect(await insertIn('us-central1-f')).toMatch(/does not offer/)
    expect(await insertIn('us-east1-b')).toMatch(/same project and region/)
    expect(await insertIn('us-east1-a')).toMatch(/Unknown zone/)
  })

  test('a patch merges, null clears, and the autoscaler grows the group to its minimum', async () => {
    const projectMap = { one: { projectId: 'one' }, two: { projectId: 'two' } }
    const shareSettings = { shareType: 'SPECIFIC_PROJECTS', projectMap }
    await project.addGroup(0, {
      description: 'old',
      shareSettings,
      autoscalingPolicy: { mode: 'ON', minNodes: 1, maxNodes: 5 },
    })
    expect(await project.nodes()).toHaveLength(1)
    await project.call('PATCH', HOSTS, {
      description: null,
      autoscalingPolicy: { minNodes: 3 },
      shareSettings: { projectMap: { one: null } },
    })
    const group = await project.get(HOSTS)
    expect(group).toMatchObject({ size: 3, autoscalingPolicy: { mode: 'ON', minNodes: 3, maxNodes: 5 } })
    expect(group).not.toHaveProperty('description')
    expect(Object.keys(group.shareSettings.projectMap)).toEqual(['two'])
    await project.call('PATCH', HOSTS, { shareSettings: { shareType: 'LOCAL' } })
    expect((await project.get(HOSTS)).shareSettings).toEqual({ shareType: 'LOCAL' })
  })

  test('a fingerprint is good for one change', async () => {
    await project.addGroup(1)
    const { fingerprint } = await project.get(HOSTS)
    await project.call('PATCH', HOSTS, { fingerprint, description: 'first' })
    expect((await project.raw('PATCH', HOSTS, { fingerprint, description: 'second' })).status).toBe(412)
  })

  test('only nodes added after setNodeTemplate follow the new template', async () => {
    await project.addGroup(1)
    await project.addTemplate('big', { nodeType: 'n2-node-128-864' })
    await project.call('POST', `${HOSTS}/setNodeTemplate`, {
      nodeTemplate: project.link(`${REGION}/nodeTemplates/big`),
    })
    await project.call('POST', `${HOSTS}/addNodes`, { additionalNodeCount: 1 })
    expect((await project.nodes()).map((node) => node.nodeType).sort()).toEqual(['n2-node-128-864', 'n2-node-80-640'])
  })

  test.each([
    ['OFF', /accepted/, /accepted/],
    ['ONLY_SCALE_OUT', /autoscaler/, /accepted/],
    ['ON', /autoscaler/, /autoscaler/],
  ])('sizing by hand under %s', async (mode, adding, deleting) => {
    await project.addGroup(2, { autoscalingPolicy: { mode, maxNodes: 5 } })
    const nodes = [(await project.nodes())[0].name]
    expect(await project.refusal('POST', `${HOSTS}/addNodes`, { additionalNodeCount: 1 })).toMatch(adding)
    expect(await project.refusal('POST', `${HOSTS}/deleteNodes`, { nodes })).toMatch(deleting)
  })

  test('nodes count against the quota of their series, and going past it fails the operation', async () => {
    await emulator.call('PUT', '/emulator/v1/quotas', {
      project: project.id,
      region: 'us-central1',
      metric: 'N2_CPUS',
      limit: 200,
    })
    await project.addGroup(2)
    await project.addVm('on-a-node', { group: 'hosts' })
    await project.addVm('elsewhere', { machine: 'n2-standard-8' })
    expect((await project.get(REGION)).quotas).toContainEqual({ metric: 'N2_CPUS', limit: 200, usage: 168 })
    expect(await project.refusal('POST', `${HOSTS}/addNodes`, { additionalNodeCount: 1 })).toBe(
      "QUOTA_EXCEEDED: Quota 'N2_CPUS' exceeded.  Limit: 200.0 in region us-central1.",
    )
    expect(await project.nodes()).toHaveLength(2)
  })
})

describe('VMs on nodes', () => {
  const big = { group: 'hosts', machine: 'n2-standard-48' }

  test('hold their node and group until they stop', async () => {
    await project.addGroup(1)
    await project.addVm('db', big)
    const [node] = await project.nodes()
    expect(node).toMatchObject({
      instances: [project.link(`${ZONE}/instances/db`)],
      consumedResources: { guestCpus: 48 },
    })
    expect(await project.refusal('POST', `${HOSTS}/deleteNodes`, { nodes: [node.name] })).toMatch(/instances\/db/)
    expect(await project.refusal('DELETE', HOSTS)).toMatch(/instances\/db/)
    await project.call('POST', `${ZONE}/instances/db/stop`)
    expect(await vmCounts()).toEqual([0])
  })

  test.each([
    ['too big', { machine: 'n2-standard-96' }, {}],
    ['of another series', { machine: 'c2-standard-4' }, {}],
    ['live-migrating, in a group that restarts in place', {}, { maintenancePolicy: 'RESTART_IN_PLACE' }],
  ])('one that is %s fails and leaves no disk', async (_, options, fields) => {
    await project.addGroup(1, fields)
    expect(await project.refusal('POST', `${ZONE}/instances`, vmBody('db', { group: 'hosts', ...options }))).toMatch(
      /no matching node/,
    )
    expect(await project.get(`${ZONE}/disks`)).not.toHaveProperty('items')
  })

  test('make an autoscaled group grow, up to its maximum', async () => {
    await project.addGroup(0, { autoscalingPolicy: { mode: 'ON', maxNodes: 2 } })
    await project.addVm('one', big)
    await project.addVm('two', big)
    await expect(project.addVm('three', big)).rejects.toThrow(/no matching node/)
    expect(await vmCounts()).toEqual([1, 1])
  })

  test('take only their minimum CPUs where the template overcommits', async () => {
    await project.addGroup(1, {}, { cpuOvercommitType: 'ENABLED' })
    for (const name of ['one', 'two', 'three']) await project.addVm(name, { ...big, scheduling: { minNodeCpus: 24 } })
    expect((await project.nodes())[0].consumedResources).toMatchObject({ guestCpus: 144, minNodeCpus: 72 })
  })

  test('may come from a project that the group is shared with, and from no other', async () => {
    const [guest, stranger] = [new ComputeProject(emulator), new ComputeProject(emulator)]
    await project.addGroup(1, {
      shareSettings: { shareType: 'SPECIFIC_PROJECTS', projectMap: { [guest.id]: { projectId: guest.id } } },
    })
    await guest.addVm('visitor', { group: 'hosts' })
    await expect(stranger.addVm('visitor', { group: 'hosts' })).rejects.toThrow(/no matching node/)
    expect(await vmCounts()).toEqual([1])
    await guest.call('DELETE', `${ZONE}/instances/visitor`)
    expect(await vmCounts()).toEqual([0])
  })

  test('leave the holdback node empty, and move to it during maintenance', async () => {
    await project.addGroup(3, MIGRATING)
    await project.addVm('one', big)
    await project.addVm('two', big)
    await expect(project.addVm('three', big)).rejects.toThrow(/no matching node/)
    const nodes = await project.nodes()
    const [spare, busy] = [nodes.find((node) => !node.instances), nodes.find((node) => node.instances)]
    expect(await project.refusal('POST', `${HOSTS}/deleteNodes`, { nodes: [spare.name] })).toMatch(
      /holds these nodes back/,
    )
    await project.call('POST', `${HOSTS}/simulateMaintenanceEvent`, { nodes: [busy.name] })
    expect((await project.nodes()).find((node) => node.name === spare.name).instances).toEqual(busy.instances)
  })
})

test('maintenance of a RECURRENT group is announced first, and can then be brought forward', async () => {
  await project.addGroup(1, { maintenanceInterval: 'RECURRENT' }, { nodeType: 'c2-node-60-240' })
  const [{ name, serverId }] = await project.nodes()
  expect(await project.refusal('POST', `${HOSTS}/performMaintenance`, { nodes: [name] })).toMatch(
    /no pending maintenance/,
  )
  await project.call('POST', `${HOSTS}/simulateMaintenanceEvent`)
  expect((await project.nodes())[0]).toMatchObject({ serverId, upcomingMaintenance: { maintenanceStatus: 'PENDING' } })
  await project.call('POST', `${HOSTS}/performMaintenance`, { nodes: [name] })
  const [after] = await project.nodes()
  expect(after.upcomingMaintenance).toBeUndefined()
  expect(after.serverId).not.toBe(serverId)
  expect(await project.refusal('POST', `${HOSTS}/addNodes`, { additionalNodeCount: 20 })).toMatch(/at most 20/)
})
