import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import ts from 'typescript'
import type { Shapes } from '@/lib/resources/model/shapes'

const OUTPUT_ONLY = /^\/\*\*[\s*]*(Output only\.|\[Output[ -]only\])/i

/** The `Schema$…` interfaces of one API, such as `compute_v1`, as source text by name. */
function interfacesOf(api: string): Map<string, string> {
  const file = createRequire(import.meta.url).resolve(`googleapis/build/src/apis/${api.replace('_', '/')}.d.ts`)
  const found = readFileSync(file, 'utf8').matchAll(/^ {4}export interface Schema\$(\w+) \{\n(?:.*\n)*? {4}\}/gm)
  return new Map([...found].map(([source, name = '']) => [name, source]))
}

function describeType(api: string, node: ts.TypeNode | undefined): string {
  if (!node) return 'any'
  if (ts.isUnionTypeNode(node)) return describeType(api, node.types[0])
  if (ts.isArrayTypeNode(node)) return `${describeType(api, node.elementType)}[]`
  if (ts.isTypeLiteralNode(node))
    return `${describeType(api, node.members.find(ts.isIndexSignatureDeclaration)?.type)}{}`
  if (ts.isTypeReferenceNode(node) && node.typeArguments) return `${describeType(api, node.typeArguments[0])}[]`
  return node.getText().replace('Schema$', `${api}.`)
}

function fieldsOf(api: string, source: string): Record<string, string> {
  const [declaration] = ts.createSourceFile('shape.d.ts', source, ts.ScriptTarget.Latest, true).statements
  const members = declaration && ts.isInterfaceDeclaration(declaration) ? [...declaration.members] : []
  return Object.fromEntries(
    members.filter(ts.isPropertySignature).map((member) => {
      const marker = OUTPUT_ONLY.test(member.getFullText().trim()) ? '!' : ''
      return [member.name.getText(), marker + describeType(api, member.type)]
    }),
  )
}

/** The fields of the given types and of all that they reach, from the installed `googleapis`. */
export function deriveShapes(roots: readonly string[]): Shapes {
  const apis = new Map<string, Map<string, string>>()
  const shapes: Shapes = {}
  const pending = new Set(roots)
  for (const type of pending) {
    const [api = '', name = ''] = type.split('.')
    if (!apis.has(api)) apis.set(api, interfacesOf(api))
    const source = apis.get(api)?.get(name)
    if (!source) throw new Error(`googleapis has no type ${type}`)
    const fields = fieldsOf(api, source)
    shapes[type] = fields
    for (const [reached] of Object.values(fields)
      .join(' ')
      .matchAll(/\w+\.\w+/g))
      pending.add(reached)
  }
  return Object.fromEntries(Object.entries(shapes).sort(([a], [b]) => (a < b ? -1 : 1)))
}
