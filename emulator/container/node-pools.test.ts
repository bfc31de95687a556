import { expect, test } from 'vitest'
import { gkeEmulator, REGION, ZONE } from '@/test/support/gke'

const { place } = gkeEmulator()
const POOL = '/nodePools/default-pool'

test('a pool starts empty whatever its autoscaling minimum, and even the last pool can go', async () => {
  const gke = await place().create()
  const nodePool = {
    name: 'spot',
    autoscaling: { enabled: true, minNodeCount: 1, maxNodeCount: 3, totalMaxNodeCount: 0 },
    config: { spot: true },
  }
  await gke.change('POST', '/nodePools', { nodePool })
  expect((await gke.pool('spot')).autoscaling).toEqual({
    enabled: true,
    minNodeCount: 1,
    maxNodeCount: 3,
    locationPolicy: 'ANY',
  })
  expect(await gke.sizes('spot')).toEqual([0])
  expect((await gke.start('POST', '/nodePools', { nodePool })).error).toMatchObject({
    code: 409,
    message: `Already exists: projects/${gke.project}/zones/${ZONE}/clusters/main/nodePools/spot.`,
  })
  for (const name of ['spot', 'default-pool']) await gke.change('DELETE', `/nodePools/${name}`)
  expect(await gke.start('GET', '/nodePools')).toEqual({})
  expect((await gke.start('GET', POOL)).error).toMatchObject({
    code: 404,
    message: 'Not found: node pool "default-pool" not found.',
  })
  expect(
    (await gke.google.get(`/compute/v1/projects/${gke.project}/zones/${ZONE}/instanceGroupManagers`)).items,
  ).toBeUndefined()
})

test('long names are cut short in the name of a group', async () => {
  const gke = place()
  await gke.startCreate({ name: 'cluster-sample-abcdefghij', nodePools: [{ name: 'nodepool-sample-abcdefghij' }] })
  expect((await gke.google.get(gke.clusters)).clusters[0].instanceGroupUrls[0]).toMatch(
    /\/gke-cluster-sample-a-nodepool-sample--[0-9a-f]{8}-grp$/,
  )
})

test('a size is per zone, shows only in Compute, and is what a new zone gets', async () => {
  const gke = await place(REGION).create()
  await gke.change('POST', `${POOL}:setSize`, { nodeCount: 3 })
  await gke.change('PUT', POOL, { locations: [ZONE, 'us-central1-f'] })
  expect(await gke.sizes()).toEqual([3, 3])
  expect((await gke.pool()).initialNodeCount).toBe(1)
  await gke.change('POST', `${POOL}:setSize`, {})
  expect(await gke.sizes()).toEqual([0, 0])
})

test('machine and disk change together, and the boot disk follows', async () => {
  const gke = await place().create()
  await gke.change('PUT', POOL, {
    name: 'default-pool',
    machineType: 'n2-standard-4',
    diskSizeGb: '50',
    diskType: 'pd-ssd',
  })
  expect((await gke.pool()).config).toMatchObject({
    machineType: 'n2-standard-4',
    diskSizeGb: 50,
    bootDisk: { sizeGb: '50', diskType: 'pd-ssd' },
  })
  await gke.change('PUT', POOL, { bootDisk: { sizeGb: '70' } })
  expect((await gke.pool()).config).toMatchObject({ diskSizeGb: 70, diskType: 'pd-ssd' })
})

test("an empty wrapper clears, a missing one keeps, and Google's own label stays", async () => {
  const nodeConfig = {
    labels: { a: 'b' },
    tags: ['web'],
    taints: [{ key: 'a', effect: 'NO_SCHEDULE' }],
    resourceLabels: { cost: 'db' },
  }
  const gke = await place().create({ nodeConfig })
  await gke.change('PUT', POOL, { labels: {}, taints: { taints: [] }, resourceLabels: { labels: {} } })
  const { labels, taints, tags, resourceLabels } = (await gke.pool()).config
  expect([labels, taints, tags, resourceLabels]).toEqual([
    undefined,
    undefined,
    ['web'],
    { 'goog-gke-node-pool-provisioning-model': 'on-demand' },
  ])
})

test('a surge setting that is left out is reset', async () => {
  const gke = await place().create()
  await gke.change('PUT', POOL, { upgradeSettings: { maxUnavailable: 2 } })
  expect((await gke.pool()).upgradeSettings).toEqual({ maxUnavailable: 2, strategy: 'SURGE' })
})

test('autoscaling is replaced whole by either call, and management outside a channel can be off', async () => {
  const gke = await place().create({ releaseChannel: {} })
  const operation = await gke.change('PUT', '', {
    update: { desiredNodePoolAutoscaling: { enabled: true, totalMaxNodeCount: 6 } },
  })
  expect(operation).toMatchObject({ operationType: 'UPDATE_CLUSTER', targetLink: expect.stringContaining(POOL) })
  expect((await gke.pool()).autoscaling).toEqual({ enabled: true, totalMaxNodeCount: 6, locationPolicy: 'BALANCED' })
  await gke.change('POST', `${POOL}:setAutoscaling`, { autoscaling: { enabled: false } })
  await gke.change('POST', `${POOL}:setManagement`, { management: { autoRepair: true } })
  const { autoscaling, management } = await gke.pool()
  expect([autoscaling, management]).toEqual([{}, { autoRepair: true }])
})

test('a pool can have a pod range of its own', async () => {
  const gke = await place().create()
  await gke.change('POST', '/nodePools', {
    nodePool: {
      name: 'own',
      networkConfig: { createPodRange: true, podRange: 'more', podIpv4CidrBlock: '10.8.0.0/20' },
    },
  })
  const { networkConfig } = await gke.pool('own')
  expect(networkConfig).toMatchObject({ podRange: 'more', podIpv4CidrBlock: '10.8.0.0/20' })
  expect(networkConfig).not.toHaveProperty('createPodRange')
})

test.each([
  ['PUT', '', { name: 'default-pool' }, "At least one of ['node_version', 'image_type'"],
  ['PUT', '', { spot: true }, 'Unknown name "spot"'],
  [
    'PUT',
    '',
    { nodeVersion: '1.36' },
    'must not have a greater minor version than master version "1.35.6-gke.1250000"',
  ],
  ['PUT', '', { nodeVersion: '1.35.7' }, 'must not be newer'],
  ['PUT', '', { nodeVersion: '1.32' }, 'within two minor versions'],
  ['PUT', '', { imageType: 'UBUNTU' }, 'Dockershim'],
  ['PUT', '', { etag: 'stale', labels: {} }, 'etag'],
  ['PUT', '', { upgradeSettings: { maxSurge: 0, maxUnavailable: 0 } }, 'cannot both be zero'],
  ['POST', ':setSize', { nodeCount: -1 }, 'zero'],
  [
    'POST',
    ':setAutoscaling',
    { autoscaling: { enabled: true, minNodeCount: 4, maxNodeCount: 2 } },
    'greater than or equal to min_node_count',
  ],
  [
    'POST',
    ':setAutoscaling',
    { autoscaling: { enabled: true, maxNodeCount: 2, totalMaxNodeCount: 6 } },
    'mutually exclusive',
  ],
  ['POST', ':setManagement', { management: {} }, 'Auto_upgrade cannot be false'],
  ['POST', ':completeUpgrade', {}, 'no blue-green upgrade'],
])('%s %s %j is refused and changes nothing', async (method, action, body, message) => {
  const gke = await place().create()
  const before = await gke.read()
  expect((await gke.start(method, POOL + action, body)).error.message).toContain(message)
  expect(await gke.read()).toEqual(before)
})
