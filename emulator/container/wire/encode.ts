import { isObject } from '../../core/json'
import type { ApiVersion } from '../types'
import { fieldsOf, type Field } from './messages'

/** Optional fields, whose zero comes back once it has been set. The discovery documents don't mark them. */
const KEEPS_ZERO = new Set(
  Object.entries({
    AdvancedDatapathObservabilityConfig: 'enableRelay',
    AdvancedMachineFeatures: 'enableNestedVirtualization threadsPerCore',
    AutoprovisioningNodePoolDefaults: 'insecureKubeletReadonlyPortEnabled',
    DNSEndpointConfig: 'allowExternalTraffic enableK8sCertsViaDns enableK8sTokensViaDns',
    IPEndpointsConfig: 'enabled enablePublicEndpoint',
    MasterAuthorizedNetworksConfig: 'gcpPublicCidrsAccessEnabled privateEndpointEnforcementEnabled',
    MeshCertificates: 'enableCertificates',
    Metric: 'intValue',
    NetworkConfig:
      'defaultEnablePrivateNodes disableL4LbFirewallReconciliation enableCiliumClusterwideNetworkPolicy enableFqdnNetworkPolicy',
    NodeKubeletConfig: 'cpuCfsQuota insecureKubeletReadonlyPortEnabled singleProcessOomKill',
    NodeNetworkConfig: 'enablePrivateNodes',
    PodAutoscaling: 'hpaProfile',
    ProtectConfig: 'workloadVulnerabilityMode',
    RBACBindingConfig: 'enableInsecureBindingSystemAuthenticated enableInsecureBindingSystemUnauthenticated',
    SecretManagerConfig: 'enabled',
    SecurityPostureConfig: 'mode vulnerabilityMode',
    WorkloadALTSConfig: 'enableAlts',
    WorkloadCertificates: 'enableCertificates',
    WorkloadPolicyConfig: 'allowNetAdmin',
  }).flatMap(([message, names]) => names.split(' ').map((name) => `${message}.${name}`)),
)

function isZero(field: Field, value: unknown): boolean {
  if (field.shape !== 'one') return Object.keys(value as object).length === 0
  return !value || value === field.choices?.[0] || (field.type === 'int64' && value === '0')
}

function encodeField(version: ApiVersion, { shape, type }: Field, value: unknown): unknown {
  if (shape === 'one') return encode(version, type, value)
  if (Array.isArray(value)) return value.map((item) => encode(version, type, item))
  return Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, encode(version, type, item)]))
}

/** Writes a message as Google does: only the fields that this version has, and no zero values. */
export function encode(version: ApiVersion, type: string, value: unknown): unknown {
  const fields = fieldsOf(version, type)
  if (!fields || !isObject(value)) return value
  const encoded = Object.entries(value).flatMap(([name, item]) => {
    const field = fields.get(name)
    if (!field || item === undefined || (isZero(field, item) && !KEEPS_ZERO.has(`${type}.${name}`))) return []
    return [[name, encodeField(version, field, item)] as const]
  })
  return Object.fromEntries(encoded)
}
