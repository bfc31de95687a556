import { createHash } from 'node:crypto'
import { parse as parseYaml } from 'yaml'
import type { Json } from '@/lib/common/json'
import { HclError } from '../../hcl/error'
import { asString, checkItems, fromJson, isMapping, isSequence, known, type Value } from '../values'
import { fixed, type Functions, type HclFunction } from './define'

/** Go escapes these in JSON, and the exact text can end up in a resource. */
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g
const YAML_COST_PER_CHARACTER = 30

export function encodeJson(opaqueOrValue: Value): string {
  const value = known(opaqueOrValue)
  if (isSequence(value)) return `[${value.items.map(encodeJson).join()}]`
  if (isMapping(value))
    return `{${[...value.entries].map(([key, item]) => `${encodeJson(key)}:${encodeJson(item)}`).join()}}`
  if (typeof value === 'number') return asString(value)
  return JSON.stringify(value).replace(
    ESCAPED_BY_GO,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

function decoded<T>(format: string, decode: () => T): T {
  try {
    return decode()
  } catch {
    throw new HclError(`The text is not valid ${format}.`)
  }
}

function decodeBase64(text: string): string {
  const bytes = Buffer.from(text, 'base64')
  if (bytes.toString('base64') !== text.replace(/[\r\n]/g, '')) throw new HclError('The text is not valid base64.')
  return decoded('UTF-8 once decoded', () => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
}

function hash(algorithm: string, encoding: 'hex' | 'base64'): HclFunction {
  return fixed((text) => createHash(algorithm).update(asString(text)).digest(encoding))
}

export const ENCODING_FUNCTIONS: Functions = {
  base64decode: fixed((text) => decodeBase64(asString(text))),
  base64encode: fixed((text) => Buffer.from(asString(text)).toString('base64')),
  base64sha256: hash('sha256', 'base64'),
  base64sha512: hash('sha512', 'base64'),
  jsondecode: fixed((value) => {
    const text = asString(value)
    checkItems(text.split(/[,[{]/).length)
    return fromJson(decoded('JSON', () => JSON.parse(text) as Json))
  }),
  jsonencode: fixed(encodeJson),
  md5: hash('md5', 'hex'),
  sha1: hash('sha1', 'hex'),
  sha256: hash('sha256', 'hex'),
  sha512: hash('sha512', 'hex'),
  urlencode: fixed((text) =>
    new URLSearchParams({ q: asString(text) }).toString().slice(2).replaceAll('*', '%2A').replaceAll('%7E', '~'),
  ),
  yamldecode: {
    minArguments: 1,
    maxArguments: 1,
    run([value = null], budget) {
      const text = asString(value)
      budget.spend(text.length * YAML_COST_PER_CHARACTER)
      const options = { version: '1.1', logLevel: 'error', uniqueKeys: false } as const
      return fromJson(decoded('YAML', () => JSON.parse(JSON.stringify(parseYaml(text, options) ?? null)) as Json))
    },
  },
}
