import { projectNumber } from '@/emulator/core/project'
import { own } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import type { Exchange } from './recording'

const PROJECT = 'example-project'

const FIXED: Record<string, string> = {
  projectId: PROJECT,
  projectNumber: projectNumber(PROJECT),
  uniqueId: 'recorded',
  publicEndpointIPV4: '203.0.113.1',
  privateEndpointIPV4: '10.128.0.2',
}

/**
 * Gives each `${placeholder}` a value. One placeholder stands for all operations and one for all subnetworks, so an
 * operation is told by the call that started it, and a subnetwork by the range last mentioned.
 */
export function fillPlaceholders(exchanges: Exchange[]): Exchange[] {
  const lastWrites = new Map<string, number>()
  let range = ''
  return exchanges.map((exchange, index) => {
    const { host, pathname } = new URL(exchange.url)
    if (exchange.method !== 'GET' && !pathname.includes('/operations/')) lastWrites.set(host, index)
    range = textAt(exchange.body, 'ipCidrRange') ?? textAt(exchange.answer, 'ipCidrRange') ?? range
    const values = {
      ...FIXED,
      operationID: `operation-${lastWrites.get(host)}-recorded`,
      subnetworkID: exchange.status === 404 ? 'subnetwork-to-come' : `subnetwork-${range.replace(/\D/g, '-')}`,
    }
    const fill = (_placeholder: string, name: string): string => own(values, name) ?? name.toLowerCase()
    return JSON.parse(JSON.stringify(exchange).replace(/\$\{(\w+)\}/g, fill)) as Exchange
  })
}
