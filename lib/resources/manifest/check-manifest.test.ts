import { expect, test } from 'vitest'
import { checkManifest } from './check-manifest'

const defaults = { project: 'acme-prod', zone: 'us-central1-a' }
const ID = 'projects/acme-prod/zones/us-central1-a/nodeGroups/hosts'

function check(manifest) {
  const said = { problems: [], warnings: [] }
  const checked = checkManifest({ kind: 'NodeGroup', name: 'hosts', spec: {}, ...manifest }, defaults, {
    problem: (path, message) => said.problems.push(`${path}: ${message}`),
    warn: (path, message) => said.warnings.push(`${path}: ${message}`),
  })
  return { ...checked, ...said }
}

test.each([
  ID,
  `https://www.googleapis.com/compute/beta/${ID}`,
  `//compute.googleapis.com/${ID}`,
  'acme-prod/us-central1-a/hosts',
  'us-central1-a/hosts',
  'hosts',
])('the id %s finds the group', (id) => {
  expect(check({ id, name: undefined })).toMatchObject({ ref: { id: ID }, problems: [] })
})

test('a regional kind takes its region from the default zone', () => {
  expect(check({ kind: 'nodetemplate' }).ref.id).toBe('projects/acme-prod/regions/us-central1/nodeTemplates/hosts')
})

test.each([
  [{ kind: 'NodeGrop' }, /^\/kind: .*Did you mean NodeGroup\?/],
  [{ project: '../x' }, /^\/project: /],
  [{ project: 123456 }, /^\/project: .*not its number/],
  [{ location: 'us-central1' }, /^\/location: .*must be a zone/],
  [{ name: 'Hosts_1' }, /^\/name: /],
  [{ id: 'other' }, /^\/name: .*id says "other"/],
  [{ id: 'projects/acme-prod/regions/us-central1/nodeTemplates/hosts' }, /^\/id: /],
  [{ size: 3 }, /^\/size: .*Move it under spec/],
  [{ absent: true }, /^\/absent: .*in place of spec/],
  [{ spec: undefined }, /^\/spec: /],
  [{ timeouts: { create: 30 } }, /^\/timeouts.create: .*like 90s/],
  [{ timeouts: { craete: '5m' } }, /Did you mean create\?/],
  [{ spec: { name: 'other' } }, /^name: .*renamed/],
  [{ spec: { size: 1.5 } }, /^size: Number of nodes must be a whole number from 0 to 100/],
  [{ spec: { size: '' } }, /^size: /],
  [{ spec: { autoscaling_policy: {} } }, /Did you mean autoscalingPolicy\?/],
  [{ spec: { autoscalingPolicy: 'ON' } }, /^autoscalingPolicy: .*must be an object/],
  [{ spec: { constructor: 1 } }, /^constructor: .*not a field/],
  [{ spec: { 'autoscalingPolicy.mode': 'ON' } }, /not a field/],
  [{ spec: { locationHint: ['a'] } }, /^locationHint: .*must be text/],
  [{ spec: { shareSettings: { projectMap: { one: { projectId: 'two' } } } } }, /must map one to/],
  [{ kind: 'NodeTemplate', spec: { disks: [{ diskType: 'local-ssd' }] } }, /^disks\[0\].diskCount: .*required/],
  [
    { kind: 'NodeTemplate', spec: { disks: [{ diskType: 'local-ssd', diskCount: 16, size: 1 }] } },
    /^disks\[0\].size: /,
  ],
])('%j is one problem', (manifest, pattern) => {
  expect(check(manifest).problems).toEqual([expect.stringMatching(pattern)])
})

test('values are coerced and canonical, and zero values and nulls are kept', () => {
  const spec = {
    description: null,
    size: '0',
    nodeTemplate: 'n2',
    maintenancePolicy: 'restart_in_place',
    maintenanceWindow: { startTime: '13:00-5' },
    shareSettings: { projectMap: ['guest'] },
  }
  expect(check({ spec, timeouts: { create: '1h30m' } })).toMatchObject({
    problems: [],
    timeoutsMs: { create: 5_400_000 },
    wanted: {
      description: null,
      size: 0,
      nodeTemplate: 'projects/acme-prod/regions/us-central1/nodeTemplates/n2',
      maintenancePolicy: 'RESTART_IN_PLACE',
      maintenanceWindow: { startTime: '08:00' },
      shareSettings: { projectMap: { guest: { projectId: 'guest' } } },
    },
  })
})

test('output-only fields are dropped with one warning that names them', () => {
  const { wanted, warnings } = check({ spec: { name: 'hosts', selfLink: 'x', status: 'READY', size: 2 } })
  expect(wanted).toEqual({ size: 2 })
  expect(warnings).toEqual([expect.stringContaining('selfLink and status')])
})
