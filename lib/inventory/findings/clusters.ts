import { flagAt, textAt } from '@/lib/common/paths'
import { MAX_SKEW, minorOf } from '@/lib/resources/gke/versions'
import { holderOf, ofKind } from '../site'
import { editing, type Rule } from './rule'

export const versionSkewAtLimit: Rule = {
  name: 'version-skew-at-limit',
  severity: 'high',
  needs: ['Cluster', 'NodePool'],
  causedBy: ({ kind, action, fields }) =>
    (kind === 'NodePool' || (kind === 'Cluster' && action !== 'create')) &&
    fields.some(({ path }) => path === 'version' || path === 'minMasterVersion'),
  find({ survey }) {
    const clusters = new Map(ofKind(survey, 'Cluster').map((cluster) => [cluster.id, cluster]))
    return ofKind(survey, 'NodePool').flatMap((pool) => {
      const cluster = clusters.get(holderOf(pool) ?? '')
      const [own, version] = [textAt(pool.spec, 'version') ?? '', textAt(cluster?.spec, 'minMasterVersion') ?? '']
      if (!cluster || !/^\d/.test(own) || minorOf(version) - minorOf(own) < MAX_SKEW) return []
      return {
        resource: pool.id,
        related: [cluster.id],
        message: `${pool.name} runs 1.${minorOf(own)} under a control plane on 1.${minorOf(version)}, so ${cluster.name} can't take its next minor upgrade.`,
        fix: editing(pool, `Upgrade to 1.${minorOf(version)}`, { version }),
      }
    })
  },
}

export const legacyAbac: Rule = {
  name: 'legacy-abac',
  severity: 'high',
  needs: ['Cluster'],
  find: ({ survey }) =>
    ofKind(survey, 'Cluster')
      .filter(({ spec }) => flagAt(spec, 'legacyAbac.enabled'))
      .map((cluster) => ({
        resource: cluster.id,
        message: `${cluster.name} has legacy ABAC on, which gives every service account broad rights that RBAC can't take back.`,
        fix: editing(cluster, 'Turn legacy ABAC off', { legacyAbac: { enabled: false } }),
      })),
}
