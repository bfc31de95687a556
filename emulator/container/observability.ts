import { invalid } from './errors'
import type { Cluster, SentCluster } from './types'

const LOGGING = 'logging.googleapis.com/kubernetes'
const MONITORING = 'monitoring.googleapis.com/kubernetes'
const SYSTEM = 'SYSTEM_COMPONENTS'
const DEFAULT_LOGS = [SYSTEM, 'WORKLOADS']
const DEFAULT_METRICS = [
  SYSTEM,
  'STORAGE',
  'HPA',
  'POD',
  'DAEMONSET',
  'DEPLOYMENT',
  'STATEFULSET',
  'CADVISOR',
  'KUBELET',
  'DCGM',
  'JOBSET',
]
const CONTROL_PLANE_METRICS = ['APISERVER', 'SCHEDULER', 'CONTROLLER_MANAGER']

const components = (enableComponents: string[]): { componentConfig: { enableComponents: string[] } } => ({
  componentConfig: { enableComponents },
})

function checkService(what: 'logging' | 'monitoring', service: string): void {
  if (service === `${what}.googleapis.com`)
    throw invalid(`Legacy ${what} is not supported in clusters running Kubernetes 1.15 or above.`)
  if (service !== 'none' && service !== `${what}.googleapis.com/kubernetes`)
    throw invalid(`Unknown ${what} service "${service}".`)
}

function isCollecting(what: 'logging' | 'monitoring', enabled: string[] = []): boolean {
  if (enabled.length > 0 && !enabled.includes(SYSTEM))
    throw invalid(`${SYSTEM} ${what} must be enabled if any other ${what} component is enabled.`)
  return enabled.length > 0
}

export function setLoggingService(cluster: Cluster, service = ''): void {
  checkService('logging', service)
  if (service !== cluster.loggingService) cluster.loggingConfig = components(service === 'none' ? [] : DEFAULT_LOGS)
  cluster.loggingService = service
}

export function setMonitoringService(cluster: Cluster, service = ''): void {
  checkService('monitoring', service)
  if (service === cluster.monitoringService) return
  // As recorded: with one control plane component on, `none` leaves all three listed.
  const hadControlPlane = cluster.monitoringConfig?.componentConfig?.enableComponents?.some((name) =>
    CONTROL_PLANE_METRICS.includes(name),
  )
  const leftOver = hadControlPlane ? CONTROL_PLANE_METRICS : []
  cluster.monitoringConfig = {
    ...cluster.monitoringConfig,
    ...components(service === 'none' ? leftOver : DEFAULT_METRICS),
  }
  cluster.monitoringService = service
}

export function setLoggingConfig(
  cluster: Cluster,
  { componentConfig }: NonNullable<SentCluster['loggingConfig']>,
): void {
  if (!componentConfig) return
  cluster.loggingService = isCollecting('logging', componentConfig.enableComponents) ? LOGGING : 'none'
  cluster.loggingConfig = { componentConfig }
}

/** A part that is left out keeps its state. */
export function setMonitoringConfig(cluster: Cluster, sent: NonNullable<SentCluster['monitoringConfig']>): void {
  if (sent.componentConfig)
    cluster.monitoringService = isCollecting('monitoring', sent.componentConfig.enableComponents) ? MONITORING : 'none'
  cluster.monitoringConfig = { ...cluster.monitoringConfig, ...sent }
}

/** v1beta1's one switch for logging and monitoring. */
export function setTelemetry(
  cluster: Cluster,
  { type = 'UNSPECIFIED' }: NonNullable<SentCluster['clusterTelemetry']>,
): void {
  if (type === 'UNSPECIFIED') return
  setLoggingConfig(cluster, components({ ENABLED: DEFAULT_LOGS, SYSTEM_ONLY: [SYSTEM] }[type] ?? []))
  setMonitoringService(cluster, type === 'DISABLED' ? 'none' : MONITORING)
}

export function telemetryOf({ loggingService, loggingConfig }: Cluster): SentCluster['clusterTelemetry'] {
  if (loggingService === 'none') return { type: 'DISABLED' }
  return { type: loggingConfig?.componentConfig?.enableComponents?.includes('WORKLOADS') ? 'ENABLED' : 'SYSTEM_ONLY' }
}

export const bothStyles = (): Error =>
  invalid('Cannot specify logging_config or monitoring_config together with logging_service or monitoring_service.')

export function initObservability(cluster: Cluster, sent: SentCluster): void {
  if (
    (sent.loggingConfig?.componentConfig || sent.monitoringConfig?.componentConfig) &&
    (sent.loggingService || sent.monitoringService)
  )
    throw bothStyles()
  cluster.loggingService = cluster.monitoringService = undefined
  cluster.monitoringConfig = { advancedDatapathObservabilityConfig: {}, managedPrometheusConfig: { enabled: true } }
  setLoggingService(cluster, sent.loggingService || LOGGING)
  setMonitoringService(cluster, sent.monitoringService || MONITORING)
  setTelemetry(cluster, sent.clusterTelemetry ?? {})
  setLoggingConfig(cluster, sent.loggingConfig ?? {})
  setMonitoringConfig(cluster, sent.monitoringConfig ?? {})
}
