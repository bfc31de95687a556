import type { ApiVersion } from '../types'
import table from './messages.json' with { type: 'json' }

export interface Field {
  /** A scalar such as `int64`, the name of a message, or an enum's values joined by `|`. */
  type: string
  shape: 'one' | 'list' | 'map'
  /** The first is the enum's zero. */
  choices?: string[]
  isOutputOnly: boolean
}

/** Marked output only, though Terraform and gcloud send it and read it back. */
const ALSO_INPUT = 'NodePoolAutoConfig.linuxNodeConfig'

function parse(message: string, line: string): [string, Field][] {
  return [...line.matchAll(/(\w+)([:=])([\w|]+)(\[\]|\{\})?/g)].map(([, name = '', mark, type = '', suffix]) => [
    name,
    {
      type,
      shape: suffix === '[]' ? 'list' : suffix ? 'map' : 'one',
      choices: /^[A-Z0-9_]+(\||$)/.test(type) ? type.split('|') : undefined,
      isOutputOnly: mark === '=' && `${message}.${name}` !== ALSO_INPUT,
    },
  ])
}

function messagesOf(...layers: Record<string, string>[]): Map<string, Map<string, Field>> {
  const messages = new Map<string, Map<string, Field>>()
  for (const [name, line] of layers.flatMap((layer) => Object.entries(layer))) {
    messages.set(name, new Map([...(messages.get(name) ?? []), ...parse(name, line)]))
  }
  return messages
}

const MESSAGES = { v1: messagesOf(table.v1), v1beta1: messagesOf(table.v1, table.v1beta1) }

/** Undefined for a type that is not a message. */
export function fieldsOf(version: ApiVersion, type: string): Map<string, Field> | undefined {
  return MESSAGES[version].get(type)
}
