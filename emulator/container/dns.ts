import { invalid } from './errors'
import type { Cluster, DnsConfig, Site } from './types'
import { setFields } from './validation'

const AUTOPILOT_DNS: DnsConfig = {
  clusterDns: 'CLOUD_DNS',
  clusterDnsScope: 'CLUSTER_SCOPE',
  clusterDnsDomain: 'cluster.local',
}
const DOMAIN = /^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.)*[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/

/** Only Cloud DNS has a scope. */
function scopeOf(dns: DnsConfig | undefined): string | undefined {
  return dns?.clusterDns === 'CLOUD_DNS' ? (dns.clusterDnsScope ?? 'CLUSTER_SCOPE') : undefined
}

export function dnsConfig(site: Site, cluster: Cluster, sent: DnsConfig | undefined): DnsConfig | undefined {
  const autopilot = cluster.autopilot?.enabled
  if (!sent && !autopilot) return undefined
  const dns = { ...(autopilot && AUTOPILOT_DNS), ...setFields(sent) }
  if (autopilot && dns.clusterDns === 'PLATFORM_DEFAULT') dns.clusterDns = 'CLOUD_DNS'
  if (autopilot && scopeOf(dns) !== 'CLUSTER_SCOPE')
    throw invalid('Autopilot clusters must use Cloud DNS with cluster scope.')
  if (dns.clusterDnsScope === 'VPC_SCOPE' && !scopeOf(dns))
    throw invalid('VPC scope DNS requires cluster_dns to be CLOUD_DNS.')
  for (const domain of [dns.clusterDnsDomain, dns.additiveVpcScopeDnsDomain]) {
    if (domain && !DOMAIN.test(domain)) throw invalid(`Invalid DNS domain "${domain}".`)
  }
  if (dns.additiveVpcScopeDnsDomain) {
    if (scopeOf(dns) !== 'CLUSTER_SCOPE') throw invalid('Additive VPC scope DNS requires Cloud DNS with cluster scope.')
    if (!cluster.networkConfig.network?.startsWith(`projects/${site.project.id}/`)) {
      throw invalid('Additive VPC scope DNS is not supported in Shared VPC service projects.')
    }
  }
  return dns
}

export function updateDns(site: Site, cluster: Cluster, sent: DnsConfig): void {
  const before = cluster.networkConfig.dnsConfig
  const [from, to] = [scopeOf(before), scopeOf(setFields(sent))]
  if (from !== to && (from === 'VPC_SCOPE' || (from && to))) throw invalid('Cluster DNS Scope cannot be toggled')
  const after = dnsConfig(site, cluster, sent)
  if (cluster.autopilot?.enabled && before?.additiveVpcScopeDnsDomain !== after?.additiveVpcScopeDnsDomain) {
    throw invalid('Additive VPC scope DNS can only be set when an Autopilot cluster is created.')
  }
  cluster.networkConfig.dnsConfig = after
}
