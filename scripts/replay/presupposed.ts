import { objectAt, objectsAt, textAt, without } from '@/lib/common/paths'
import type { TestEmulator } from '@/test/support/emulator'
import type { Exchange } from './recording'

/** A recording that opens with a list presupposes what is listed. Returns the calls that create it. */
export function creationsBefore({ url, answer }: Exchange): Pick<Exchange, 'url' | 'body'>[] {
  const { pathname } = new URL(url)
  const clusters = objectsAt(answer, 'clusters').map((cluster) => ({
    url: pathname.replace('/-/', `/${textAt(cluster, 'location')}/`),
    body: { cluster: Object.fromEntries(Object.entries(cluster).filter(([field]) => CHOSEN.includes(field))) },
  }))
  const deployments = objectsAt(answer, 'patchDeployments').map((deployment) => ({
    url: `${pathname}?patchDeploymentId=${textAt(deployment, 'name')?.split('/').at(-1)}`,
    body: without(deployment, 'name', 'createTime', 'updateTime', 'state'),
  }))
  return [...clusters, ...deployments]
}

/** What the owner of an Autopilot cluster chooses. The rest is left for the emulator to get right. */
const CHOSEN = ['name', 'autopilot', 'resourceLabels', 'network', 'subnetwork', 'releaseChannel']

/** Some logs have no request bodies. A label write there carries the fingerprint last read, and the labels next read. */
export function withLabelBodies(exchanges: Exchange[]): Exchange[] {
  const clusters = exchanges.map(({ answer }) => objectsAt(answer, 'clusters')[0] ?? answer)
  const isRead = (cluster: Exchange['answer']): boolean => textAt(cluster, 'labelFingerprint') !== undefined
  return exchanges.map((exchange, index) => {
    if (exchange.body || !exchange.url.includes(':setResourceLabels')) return exchange
    const labelFingerprint = textAt(clusters.slice(0, index).findLast(isRead), 'labelFingerprint') ?? ''
    const resourceLabels = objectAt(clusters.slice(index).find(isRead), 'resourceLabels') ?? {}
    return { ...exchange, body: { labelFingerprint, resourceLabels } }
  })
}

/** The emulator has no firewalls, so a deletion that one blocked is made to fail. Only the failure's form is tested. */
export async function arrangeFirewall(emulator: TestEmulator, call: Exchange, later: Exchange[]): Promise<void> {
  if (call.method !== 'DELETE') return
  const [error] = later
    .filter(({ answer }) => textAt(answer, 'targetLink') === textAt(call.answer, 'targetLink'))
    .flatMap(({ answer }) => objectsAt(answer, 'error.errors'))
  const message = textAt(error, 'message')
  if (!message?.includes('/firewalls/')) return
  await emulator.arrange({ kind: 'failed-operation', code: textAt(error, 'code'), message, count: 1 })
}
