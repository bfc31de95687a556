import { expect, test } from 'vitest'
import type { JsonObject } from '@/lib/common/json'
import { manifestFor } from '@/lib/inventory/manifests'
import { copyResource } from '@/lib/services/export'
import { nightlyAt, OFFICE_HOURS, snapshotsAt, useFleet, ZONE } from '../support/fleet'

const t = useFleet({ demo: true })
const asFile = (name: string, content: string) => ({ files: [{ name, content }] })

test.each([
  ['yaml', 'all.yaml'],
  ['json', 'all.json'],
  ['terraform', 'all.tf'],
])('the demo fleet exported as %s plans to no change', async (format, name) => {
  const input = asFile(name, await t.call('GET', `/export?format=${format}`))
  expect(new Set((await t.app.plan(input)).changes.map(({ kind }) => kind)).size).toBe(6)
  await t.app.expectSettled(input)
})

test('an export makes the same resources in an empty project', async () => {
  await t.givenGroup({
    description: 'on: "yes" # 0o7',
    autoscalingPolicy: { mode: 'ON', maxNodes: 3 },
    maintenanceWindow: { startTime: '04:00' },
  })
  await t.app.converge([
    t.policy(snapshotsAt('04:00')),
    t.policy(OFFICE_HOURS, 'office'),
    t.patches({ ...nightlyAt(0), paused: true }),
    t.cluster({
      resourceLabels: { a: 'no', b: '010' },
      nodePools: [{ name: 'workers', nodeCount: 2, config: { spot: true } }],
    }),
    { ...t.cluster({ autopilot: { enabled: true } }, 'auto'), location: 'us-central1' },
  ])
  const [text, empty] = [await t.call('GET', `/export?project=${t.project}`), t.app.newProject()]
  const moved = text.replaceAll(t.project, empty)
  expect(text).not.toContain(`projects/${t.project}`)
  expect(await t.app.converge(asFile('all.yaml', moved))).toHaveLength(7)
})

test('an export says which API is off, and is refused if anything else is unreadable', async () => {
  await t.givenGroup()
  await t.app.cloud.arrange({ kind: 'api-disabled', service: 'osconfig.googleapis.com', project: t.project })
  expect(await t.call('GET', `/export?project=${t.project}`)).toMatch(/^# The OS Config API is off[^]*name: hosts/)
  await t.app.cloud.arrange({ kind: 'unreachable-zone', zone: ZONE, project: t.project })
  expect(await t.app.api('GET', `/export?project=${t.project}`)).toMatchObject({
    status: 502,
    body: { error: { message: expect.stringContaining(ZONE) } },
  })
})

test.each([
  {
    id: 'acme-prod/regions/us-central1/resourcePolicies/daily-backups',
    kind: 'ResourcePolicy',
    location: 'europe-west1',
  },
  { id: 'acme-prod/regions/us-central1/nodeTemplates/n2-licensed', kind: 'NodeTemplate', location: 'europe-west1' },
  { id: 'acme-prod/patchDeployments/linux-weekly', kind: 'PatchDeployment' },
  { id: 'acme-prod/locations/us-central1/clusters/storefront', kind: 'Cluster', location: 'europe-west1' },
  {
    id: 'acme-data/locations/us-central1/clusters/pipelines',
    kind: 'Cluster',
    location: 'us-central1',
    project: 'acme-data',
  },
  {
    id: 'acme-prod/zones/us-central1-a/nodeGroups/licensed-sql',
    kind: 'NodeGroup',
    location: 'us-central1-b',
    project: 'acme-prod',
  },
])('$id can be cloned', async ({ id, kind, ...given }) => {
  const place = { project: t.project, ...given }
  const { spec } = await copyResource(t.app.runtime, t.app.actor, `projects/${id}`, place)
  const manifest: JsonObject = manifestFor({ kind, ...place, name: 'copy' }, spec)
  expect(await t.app.converge(manifest)).toMatchObject([{ action: 'create' }])
})

test("a cluster's copy names what its pools lose", async () => {
  await t.app.converge(t.cluster({ nodePools: [{ name: 'workers', nodeCount: 1, locations: [ZONE] }] }))
  const id = `projects/${t.project}/locations/${ZONE}/clusters/main`
  const { leftOut } = await copyResource(t.app.runtime, t.app.actor, id, { project: t.project, location: 'us-east1-b' })
  expect(leftOut).toContain('nodePools.locations')
})
