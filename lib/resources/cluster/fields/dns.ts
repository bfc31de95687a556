import type { JsonObject } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { isAutopilot } from '../../gke/api'
import { inSection, REPLACE } from '../../gke/declarations'
import { field } from '../../model/builders'
import type { ChangeQuestion, ChangeRule, Field } from '../../model/field'
import { matching } from '../../model/schemas'
import { ADDITIVE_DOMAIN, DNS } from '../paths'
import { isStandard } from './basics'

/** Only Cloud DNS has a scope, and Autopilot always uses it. */
export function dnsScopeOf(spec: JsonObject): string | undefined {
  const usesCloudDns = isAutopilot(spec) || textAt(spec, `${DNS}.clusterDns`) === 'CLOUD_DNS'
  return usesCloudDns ? (textAt(spec, `${DNS}.clusterDnsScope`) ?? 'CLUSTER_SCOPE') : undefined
}

const setDns = { by: 'call', call: 'dns' } as const

/** Autopilot's DNS is set at creation or never. On Standard, a scope is fixed once set, and VPC scope can't be left. */
function dnsRule({ live, target }: ChangeQuestion): ChangeRule {
  const [from, to] = [dnsScopeOf(live), dnsScopeOf(target)]
  if (isAutopilot(live) || (from !== to && (from === 'VPC_SCOPE' || (from && to)))) return REPLACE
  return from === to
    ? setDns
    : {
        ...setDns,
        warning: 'Running nodes keep their present resolver until you recreate them, as a node upgrade does.',
      }
}

function additiveRule(question: ChangeQuestion): ChangeRule {
  if (isAutopilot(question.live)) return REPLACE
  const warning =
    "Google documents that a domain, once set, can't be changed to another, yet takes the call. The read-back will tell."
  return question.before && question.after ? { ...setDns, warning } : setDns
}

const filledInOnAutopilot: Field['satisfiedBy'] = (_live, wanted, target) =>
  isAutopilot(target) && (!wanted || wanted === 'PLATFORM_DEFAULT')

const domain = matching(
  /^(([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.)*[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$/,
  'must be a domain name in lower case, like gke.example.internal.',
)

const dns: Field[] = [
  field.choice({
    path: `${DNS}.clusterDns`,
    label: 'DNS provider',
    help: 'What resolves the names of services.',
    options: [
      { value: 'PLATFORM_DEFAULT', label: "GKE's default" },
      { value: 'KUBE_DNS', label: 'kube-dns' },
      { value: 'CLOUD_DNS', label: 'Cloud DNS' },
    ],
    alsoAccepts: ['PROVIDER_UNSPECIFIED'],
    serverDefault: 'PLATFORM_DEFAULT',
    shownWhen: isStandard,
    satisfiedBy: filledInOnAutopilot,
    change: dnsRule,
  }),
  field.choice({
    path: `${DNS}.clusterDnsScope`,
    label: 'DNS scope',
    help: 'Where the names resolve. Fixed once Cloud DNS is in use.',
    options: [
      { value: 'CLUSTER_SCOPE', label: 'In the cluster' },
      { value: 'VPC_SCOPE', label: 'In the whole VPC' },
    ],
    alsoAccepts: ['DNS_SCOPE_UNSPECIFIED'],
    serverDefault: 'CLUSTER_SCOPE',
    shownWhen: (spec) => isStandard(spec) && dnsScopeOf(spec) !== undefined,
    change: dnsRule,
  }),
  field.text({
    path: `${DNS}.clusterDnsDomain`,
    label: 'Cluster domain',
    help: "The suffix of services' names. With VPC scope it must be unique in the VPC.",
    serverDefault: 'cluster.local',
    check: domain,
    shownWhen: (spec) => isStandard(spec) && dnsScopeOf(spec) !== undefined,
    change: dnsRule,
  }),
  field.text({
    path: ADDITIVE_DOMAIN,
    label: 'Additive VPC scope domain',
    help: 'Makes headless services resolvable in the whole VPC under this domain. On Autopilot it is fixed at creation.',
    check: domain,
    onlyWhen: {
      holds: (spec) => dnsScopeOf(spec) === 'CLUSTER_SCOPE',
      otherwise:
        'needs Cloud DNS with cluster scope. Set clusterDns to CLOUD_DNS and clusterDnsScope to CLUSTER_SCOPE.',
    },
    change: additiveRule,
  }),
]

export const dnsFields: Field[] = inSection('dns', dns)
