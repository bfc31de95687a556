import { MAX_RESOURCES, TOO_MANY_RESOURCES } from '@/lib/common/limits'
import { withName, type Scope } from '../eval/scope'
import {
  asInteger,
  asString,
  describe,
  isMapping,
  isSequence,
  known,
  mapping,
  pairsOf,
  sequence,
  type Value,
} from '../eval/values'
import { HclError, locatedAt } from '../hcl/error'
import type { Block } from '../hcl/syntax'
import { Content } from './content'

/** One copy of a resource, data source or module. */
export interface Instance {
  /** Like `module.gke.google_container_node_pool.this["batch"]`. */
  address: string
  key?: string | number
  block: Block
  content: Content
}

export interface Expansion {
  by?: 'count' | 'for_each'
  instances: Instance[]
}

export function tooManyResources(): HclError {
  return new HclError(TOO_MANY_RESOURCES, undefined, 'limit')
}

export function expand(block: Block, address: string, scope: Scope): Expansion {
  const content = new Content(block.body, scope, block.at)
  const [count, forEach] = [content.mentions.get('count'), content.mentions.get('for_each')]
  const instance = (key: string | number, name: string, entries: [string, Value][]): Instance => ({
    address: `${address}[${JSON.stringify(key)}]`,
    key,
    block,
    content: new Content(block.body, withName(scope, name, mapping(entries)), block.at),
  })
  if (count && forEach) throw new HclError('A block takes count or for_each, not both.', forEach.at)
  if (count) {
    const length = locatedAt(count.at, () => countOf(content.value('count')))
    return {
      by: 'count',
      instances: Array.from({ length }, (_, index) => instance(index, 'count', [['index', index]])),
    }
  }
  if (!forEach) return { instances: [{ address, block, content }] }
  const pairs = locatedAt(forEach.at, () => keysAndValues(content.value('for_each')))
  return {
    by: 'for_each',
    instances: pairs.map(([key, value]) =>
      instance(key, 'each', [
        ['key', key],
        ['value', value],
      ]),
    ),
  }
}

/** What a reference to the block gives: one object, or a list or map of them. */
export function referenceTo({ by, instances }: Expansion, valueOf: (instance: Instance) => Value): Value {
  if (by === 'for_each') return mapping(instances.map((instance) => [String(instance.key), valueOf(instance)]))
  const values = instances.map(valueOf)
  return by === 'count' ? sequence(values) : (values[0] ?? null)
}

function countOf(value: Value): number {
  // Terraform 0.11 counted true as one.
  const count = typeof value === 'boolean' ? Number(value) : asInteger(value)
  if (count < 0) throw new HclError('count cannot be negative.')
  if (count > MAX_RESOURCES) throw tooManyResources()
  return count
}

function keysAndValues(value: Value): [string, Value][] {
  if (!isMapping(known(value)) && !(isSequence(value) && value.type === 'set')) {
    throw new HclError(
      `for_each takes a map or a set of strings, but this is ${describe(value)}.${isSequence(value) ? ' Wrap it in toset().' : ''}`,
    )
  }
  const pairs = pairsOf(value)
  if (pairs.length > MAX_RESOURCES) throw tooManyResources()
  return pairs.map(([key, item]) => [asString(key), item])
}
