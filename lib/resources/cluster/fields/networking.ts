import type { JsonObject } from '@/lib/common/json'
import { textAt, valueAt } from '@/lib/common/paths'
import { isAutopilot } from '../../gke/api'
import { checkRange, rangeSatisfies } from '../../gke/cidr'
import { HIDDEN, inSection, leftToGoogle, REPLACE } from '../../gke/declarations'
import { field } from '../../model/builders'
import type { ChangeQuestion, ChangeRule, Field } from '../../model/field'
import { matching } from '../../model/schemas'
import { checkNetworkName, networkName, subnetworkName, suggestNetworks, suggestSubnetworks } from '../networks'
import {
  ADDITIVE_DOMAIN,
  DATAPATH,
  DNS,
  POD_BLOCK,
  POD_RANGE,
  SERVICE_BLOCK,
  SERVICE_RANGE,
  VPC_NATIVE,
} from '../paths'
import { isStandard } from './basics'

export const isVpcNative = (spec: JsonObject): boolean => valueAt(spec, VPC_NATIVE) !== false

function range(path: string, label: string, help: string, rest: Partial<Field> = {}): Field {
  return field.text({
    path,
    label,
    help,
    check: checkRange({ bareMask: true }),
    satisfiedBy: rangeSatisfies,
    change: REPLACE,
    ...rest,
  })
}

function secondaryRange(path: string, label: string): Field {
  return field.text({
    path,
    label,
    help: 'A secondary range that the subnetwork already has, in place of a new one.',
    onlyWhen: { holds: isVpcNative, otherwise: 'only applies to a VPC-native cluster.' },
    change: REPLACE,
  })
}

const atCreation = { control: HIDDEN, change: { by: 'creation' } } as const

const network: Field[] = [
  field.text({
    path: 'network',
    label: 'Network',
    help: "A VPC network by name or URL. A Shared VPC host's needs its URL.",
    serverDefault: 'default',
    check: checkNetworkName('global/networks'),
    spelling: networkName,
    suggest: suggestNetworks,
    change: REPLACE,
  }),
  field.text({
    path: 'subnetwork',
    label: 'Subnetwork',
    help: "In the cluster's region, by name or URL. Unset: the network's automatic one.",
    check: checkNetworkName('regions/[^/]+/subnetworks'),
    spelling: subnetworkName,
    suggest: suggestSubnetworks,
    satisfiedBy: leftToGoogle,
    change: REPLACE,
  }),
  field.toggle({
    path: VPC_NATIVE,
    label: 'VPC-native',
    help: 'Pods get addresses from the subnetwork. Off makes a routes-based cluster, which Google advises against.',
    serverDefault: true,
    shownWhen: isStandard,
    change: REPLACE,
  }),
  range(POD_BLOCK, 'Pod range', 'Like 10.8.0.0/14, or only a size like /16. Unset: Google picks one.'),
  range(SERVICE_BLOCK, 'Service range', 'Like 10.12.0.0/20, or only a size. Unset: a range that Google manages.'),
  secondaryRange(POD_RANGE, 'Existing pod range'),
  secondaryRange(SERVICE_RANGE, 'Existing service range'),
  field.choice({
    path: 'ipAllocationPolicy.stackType',
    label: 'IP versions',
    help: 'Dual stack needs Dataplane V2 and a subnetwork with IPv6.',
    options: [
      { value: 'IPV4', label: 'IPv4' },
      { value: 'IPV4_IPV6', label: 'IPv4 and IPv6' },
    ],
    alsoAccepts: ['STACK_TYPE_UNSPECIFIED'],
    serverDefault: 'IPV4',
    change: { by: 'call', call: 'stackType', disruption: 'control-plane' },
  }),
  field.number({
    path: 'defaultMaxPodsConstraint.maxPodsPerNode',
    label: 'Pods per node',
    help: 'The default for new pools.',
    min: 8,
    max: 512,
    int64: true,
    serverDefault: '110',
    shownWhen: isStandard,
    change: REPLACE,
  }),
  field.choice({
    path: DATAPATH,
    label: 'Dataplane',
    help: 'Dataplane V2 uses eBPF, and has network policy built in.',
    options: [
      { value: 'LEGACY_DATAPATH', label: 'kube-proxy' },
      { value: 'ADVANCED_DATAPATH', label: 'Dataplane V2' },
    ],
    alsoAccepts: ['DATAPATH_PROVIDER_UNSPECIFIED'],
    serverDefault: 'LEGACY_DATAPATH',
    shownWhen: isStandard,
    satisfiedBy: (_live, wanted, target) => wanted === null && isAutopilot(target),
    change: REPLACE,
  }),
  ...['clusterIpv4Cidr', 'ipAllocationPolicy.clusterIpv4Cidr'].map((path) =>
    range(path, 'Pod range', `An older spelling of ${POD_BLOCK}.`, { control: HIDDEN }),
  ),
  range('ipAllocationPolicy.servicesIpv4Cidr', 'Service range', `An older spelling of ${SERVICE_BLOCK}.`, {
    control: HIDDEN,
  }),
  field.toggle({
    path: 'ipAllocationPolicy.useRoutes',
    label: 'Routes-based',
    help: `The opposite of ${VPC_NATIVE}.`,
    control: HIDDEN,
    change: REPLACE,
  }),
  field.toggle({
    path: 'ipAllocationPolicy.createSubnetwork',
    label: 'Create a subnetwork',
    help: 'Makes a subnetwork for this cluster alone.',
    ...atCreation,
  }),
  field.text({
    path: 'ipAllocationPolicy.subnetworkName',
    label: 'New subnetwork',
    help: 'The name of the subnetwork to create.',
    ...atCreation,
  }),
  range('ipAllocationPolicy.nodeIpv4CidrBlock', 'Node range', 'The addresses of the subnetwork to create.', {
    ...atCreation,
    satisfiedBy: undefined,
  }),
]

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

export const networkFields: Field[] = [...inSection('network', network), ...inSection('dns', dns)]
