// Rebuilds messages.json from Google's discovery documents:
//   npx tsx emulator/container/wire/generate.ts container.v1.json container.v1beta1.json
import { readFileSync, writeFileSync } from 'node:fs'

interface Property {
  $ref?: string
  type?: string
  format?: string
  enum?: string[]
  items?: Property
  additionalProperties?: Property
  readOnly?: boolean
}

type Messages = Record<string, string[]>

function typeOf(property: Property): string {
  if (property.items) return `${typeOf(property.items)}[]`
  if (property.additionalProperties) return `${typeOf(property.additionalProperties)}{}`
  return property.$ref ?? property.enum?.join('|') ?? property.format?.replace('google-', '') ?? property.type ?? 'any'
}

function messagesOf(path: string): Messages {
  const { schemas } = JSON.parse(readFileSync(path, 'utf8')) as {
    schemas: Record<string, { properties?: Record<string, Property> }>
  }
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { properties = {} }]) => [
      name,
      Object.entries(properties).map(
        ([field, property]) => `${field}${property.readOnly ? '=' : ':'}${typeOf(property)}`,
      ),
    ]),
  )
}

function lines(messages: Messages, base: Messages = {}): Record<string, string> {
  const differing = Object.entries(messages)
    .map(([name, fields]) => [name, fields.filter((field) => !base[name]?.includes(field)).join(' ')] as const)
    .filter(([name, fields]) => fields || !base[name])
  return Object.fromEntries(differing)
}

const [v1, v1beta1] = process.argv.slice(2).map(messagesOf)
if (!v1 || !v1beta1) throw new Error('Name the discovery documents of container v1 and v1beta1, in that order.')
writeFileSync(
  new URL('messages.json', import.meta.url),
  `${JSON.stringify({ v1: lines(v1), v1beta1: lines(v1beta1, v1) }, null, 2)}\n`,
)
