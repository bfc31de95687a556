import fc from 'fast-check'

const orNull = (value) => fc.option(value, { nil: null })
const label = fc.stringMatching(/^[a-z][a-z0-9]{0,6}$/)

export const templateManifest = (project, spec = { nodeType: 'n2-node-80-640' }, name = 'n2') => ({
  kind: 'NodeTemplate',
  project,
  location: 'us-central1',
  name,
  spec,
})

export const groupManifest = (project, spec, name = 'hosts') => ({
  kind: 'NodeGroup',
  project,
  location: 'us-central1-a',
  name,
  spec,
})

export const absent = ({ spec, ...address }) => ({ ...address, absent: true })

/** Whole template specs: each names every field, so that it is valid on top of any other. */
export const templateSpecs = fc.record({
  description: orNull(fc.string()),
  nodeType: fc.constantFrom('n1-node-96-624', 'n2-node-80-640'),
  nodeAffinityLabels: orNull(fc.dictionary(label, label, { maxKeys: 3 })),
  serverBinding: orNull(
    fc.record({ type: fc.constantFrom('RESTART_NODE_ON_ANY_SERVER', 'restart_node_on_minimal_servers') }),
  ),
  cpuOvercommitType: fc.constantFrom(null, 'NONE', 'ENABLED'),
  accelerators: fc.constant(null),
  disks: fc.constantFrom(
    null,
    [],
    [{ diskType: 'local-ssd', diskCount: 16 }],
    [{ diskType: 'local-ssd', diskCount: '24', diskSizeGb: 375 }],
  ),
})

const autoscaling = (modes) =>
  fc.oneof(
    fc.constantFrom(null, { mode: 'OFF', minNodes: 0 }),
    fc.record({
      mode: fc.constantFrom(...modes),
      minNodes: fc.integer({ min: 2, max: 4 }),
      maxNodes: fc.integer({ min: 4, max: 9 }),
    }),
  )

const sharing = fc.oneof(
  fc.constantFrom(null, { shareType: 'LOCAL' }, { shareType: 'ORGANIZATION' }),
  fc.subarray(['guest-a', 'guest-b', 'guest-c'], { minLength: 1 }).map((projects) => ({
    shareType: 'SPECIFIC_PROJECTS',
    projectMap: Object.fromEntries(projects.map((projectId) => [projectId, { projectId }])),
  })),
)

const window = orNull(fc.record({ startTime: fc.constantFrom('00:00', '8:00', '13:00-5', '20:00') }))

/** Whole group specs, for the templates `c2` and `c2-next`. */
export const groupSpecs = fc
  .tuple(
    fc.record({
      description: orNull(fc.string()),
      nodeTemplate: fc.constantFrom('c2', 'c2-next'),
      shareSettings: sharing,
    }),
    fc.oneof(
      fc.record({
        size: fc.integer({ min: 0, max: 6 }),
        autoscalingPolicy: autoscaling(['ON', 'only_scale_out']),
        maintenancePolicy: fc.constantFrom(null, 'DEFAULT', 'RESTART_IN_PLACE'),
        maintenanceInterval: fc.constantFrom(null, 'AS_NEEDED'),
        maintenanceWindow: window,
      }),
      fc.record({
        size: fc.integer({ min: 0, max: 6 }),
        autoscalingPolicy: autoscaling(['ON']),
        maintenancePolicy: fc.constant('DEFAULT'),
        maintenanceInterval: fc.constant('RECURRENT'),
        maintenanceWindow: window,
      }),
      fc.record({
        size: fc.integer({ min: 2, max: 20 }),
        autoscalingPolicy: autoscaling(['ONLY_SCALE_OUT']),
        maintenancePolicy: fc.constant('MIGRATE_WITHIN_NODE_GROUP'),
        maintenanceInterval: fc.constant(null),
        maintenanceWindow: fc.constant(null),
      }),
    ),
  )
  .map(([common, sized]) => ({ ...common, ...sized }))
