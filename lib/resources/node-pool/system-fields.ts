import { recreating } from '../gke/declarations'
import { field } from '../model/builders'
import type { Field } from '../model/field'
import { matching } from '../model/schemas'

const kubelet = recreating('kubeletConfig')
const linux = recreating('linuxNodeConfig')

/** The settings of the kubelet, the logging agent and the kernel. Those without a declaration change by their group's call. */
export const systemFields: Field[] = [
  field.group({
    path: 'config.kubeletConfig',
    label: 'Kubelet settings',
    help: 'Any of the kubelet settings that GKE offers.',
    change: kubelet,
  }),
  field.choice({
    path: 'config.kubeletConfig.cpuManagerPolicy',
    label: 'CPU manager policy',
    help: 'Static gives whole CPUs to Guaranteed pods alone.',
    options: [
      { value: 'none', label: 'None' },
      { value: 'static', label: 'Static' },
    ],
    alsoAccepts: [''],
    serverDefault: 'none',
    change: kubelet,
  }),
  field.toggle({
    path: 'config.kubeletConfig.cpuCfsQuota',
    label: 'Enforce CPU limits',
    help: 'Throttles containers at their CPU limit.',
    serverDefault: true,
    change: kubelet,
  }),
  field.text({
    path: 'config.kubeletConfig.cpuCfsQuotaPeriod',
    label: 'CPU quota period',
    help: 'From 1ms to 1s.',
    placeholder: '100ms',
    check: matching(/^(\d+(\.\d+)?(ns|us|µs|ms|s|m|h))*$/, 'must be a duration like 100ms.'),
    change: kubelet,
  }),
  field.number({
    path: 'config.kubeletConfig.podPidsLimit',
    label: 'Processes per pod',
    help: 'The most process ids that one pod may use.',
    min: 1024,
    max: 4_194_304,
    int64: true,
    change: kubelet,
  }),
  field.text({
    path: 'config.kubeletConfig.containerLogMaxSize',
    label: 'Container log file size',
    help: 'A log is rotated at this size, from 10Mi to 500Mi.',
    placeholder: '10Mi',
    check: matching(/^(\d+[KMG]i)?$/, 'must be a size like 50Mi.'),
    change: kubelet,
  }),
  field.number({
    path: 'config.kubeletConfig.containerLogMaxFiles',
    label: 'Container log files',
    help: 'How many rotated logs are kept.',
    min: 2,
    max: 10,
    change: kubelet,
  }),
  field.number({
    path: 'config.kubeletConfig.maxParallelImagePulls',
    label: 'Parallel image pulls',
    help: 'Google sets 2 or 3, by the type of disk.',
    min: 2,
    max: 5,
    satisfiedBy: (live, wanted) => wanted === null && (live === 2 || live === 3),
    change: kubelet,
  }),
  field.toggle({
    path: 'config.kubeletConfig.insecureKubeletReadonlyPortEnabled',
    label: 'Kubelet read-only port',
    help: 'Port 10255, which asks for no authentication.',
    change: kubelet,
  }),
  field.choice({
    path: 'config.loggingConfig.variantConfig.variant',
    label: 'Logging agent',
    help: "High throughput takes more of each node's CPU.",
    options: [
      { value: 'DEFAULT', label: 'Default' },
      { value: 'MAX_THROUGHPUT', label: 'High throughput' },
    ],
    alsoAccepts: ['VARIANT_UNSPECIFIED'],
    serverDefault: 'DEFAULT',
    change: recreating('loggingConfig'),
  }),
  field.group({
    path: 'config.linuxNodeConfig',
    label: 'Linux settings',
    help: 'Any of the kernel settings that GKE offers.',
    change: linux,
  }),
  field.map({
    path: 'config.linuxNodeConfig.sysctls',
    label: 'Kernel parameters',
    help: 'Sysctls such as net.core.somaxconn.',
    change: linux,
  }),
]
