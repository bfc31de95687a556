import { expect, test } from 'vitest'
import { cluster } from '@/lib/resources/cluster'
import { onOneLine, worded } from './worded'

test("a cluster's pools read in their fields' words, and an undeclared setting keeps its path", () => {
  const pool = { name: 'web', autoscaling: {}, config: { machineType: 'e2-small', novelty: { on: true } } }
  const field = cluster.fields.find(({ path }) => path === 'nodePools')
  expect(onOneLine(worded([pool], field))).toBe('Pool name: web, Machine type: e2-small, config.novelty: on: On')
})
