/** Manifests in one project. */
export function manifestsIn(project: string) {
  const of =
    (kind: string, location: string | undefined, usual: string, more?: object) =>
    (spec: object, name = usual) => ({ kind, project, location, name, ...more, spec })
  const template = of('NodeTemplate', 'us-central1', 'n2-80')
  return {
    project,
    template: (spec: object = { nodeType: 'n2-node-80-640' }, name?: string) => template(spec, name),
    group: of('NodeGroup', 'us-central1-a', 'hosts'),
    policy: of('ResourcePolicy', 'us-central1', 'snapshots'),
    patches: of('PatchDeployment', undefined, 'monthly'),
    cluster: of('Cluster', 'us-central1-a', 'main'),
    pool: of('NodePool', 'us-central1-a', 'workers', { cluster: 'main' }),
  }
}

export type Manifests = ReturnType<typeof manifestsIn>

export const ONE_TIME_PATCHES = {
  instanceFilter: { all: true },
  oneTimeSchedule: { executeTime: '2041-01-01T00:00:00Z' },
}
