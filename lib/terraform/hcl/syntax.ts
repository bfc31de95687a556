/** The syntax tree of HCL. Native files, 0.11 files and JSON files all parse to it. */

export interface Source {
  file: string
  line: number
}

export interface Body {
  attributes: Attribute[]
  blocks: Block[]
}

export interface Attribute {
  name: string
  value: Expression
  at: Source
}

export interface Block {
  type: string
  labels: string[]
  body: Body
  at: Source
}

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%'

export type Step =
  | { kind: 'attribute'; name: string }
  | { kind: 'index'; key: Expression }
  /** `reach` is how many of the following steps apply to each element: all for `[*]`, the dotted ones for `.*`. */
  | { kind: 'splat'; reach: number }

export interface Entry {
  key: Expression
  value: Expression
}

export interface Loop {
  keyName?: string
  valueName: string
  collection: Expression
}

export type Expression = { at: Source } & (
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'template'; parts: Expression[] }
  | { kind: 'template-for'; loop: Loop; body: Expression }
  | { kind: 'tuple'; items: Expression[] }
  | { kind: 'object'; entries: Entry[] }
  | { kind: 'name'; name: string }
  | { kind: 'traversal'; source: Expression; steps: Step[] }
  | { kind: 'call'; name: string; args: Expression[]; expandLast: boolean }
  | { kind: 'unary'; operator: '-' | '!'; operand: Expression }
  | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
  | { kind: 'conditional'; condition: Expression; then: Expression; otherwise: Expression }
  | { kind: 'for'; loop: Loop; key?: Expression; value: Expression; condition?: Expression; grouped: boolean }
)

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>

export function literal(value: string | number | boolean | null, at: Source): Expression {
  return { kind: 'literal', value, at }
}

/** The text of a string without interpolation. */
export function literalText(expression: Expression): string | undefined {
  return expression.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined
}

export function attributeOf(body: Body, name: string): Attribute | undefined {
  return body.attributes.find((attribute) => attribute.name === name)
}

/** Every item as an argument, because Terraform 0.11 wrote maps as blocks: `labels { tier = "web" }`. */
export function argumentsOf(body: Body): Attribute[] {
  return [...body.attributes, ...body.blocks.map(blockAsArgument)]
}

export function blockAsArgument({ type, labels, body, at }: Block): Attribute {
  const entries = argumentsOf(body).map(({ name, value, at }) => ({ key: literal(name, at), value }))
  const value = labels.reduceRight<Expression>(
    (inner, label) => ({ kind: 'object', entries: [{ key: literal(label, at), value: inner }], at }),
    { kind: 'object', entries, at },
  )
  return { name: type, value, at }
}

/** JSON files and 0.11 write blocks as objects. Undefined unless every key can be read without evaluation. */
export function objectAsBody(expression: Expression): Body | undefined {
  if (expression.kind !== 'object') return undefined
  const attributes: Attribute[] = []
  for (const { key, value } of expression.entries) {
    const name = literalText(key)
    if (name === undefined) return undefined
    // In JSON syntax a property named "//" is a comment.
    if (name !== '//') attributes.push({ name, value, at: key.at })
  }
  return { attributes, blocks: [] }
}
