import { own } from '@/lib/common/json'
import { joinPath } from '@/lib/common/paths'
import type { Field } from './field'
import type { Kind } from './kind'
import generated from './shapes.generated.json' with { type: 'json' }

/**
 * Google's types by name, written by `npm run generate`. A field is `string`, `number`, `boolean`, `any` or another type's
 * name; then `[]` for a list or `{}` for a map; and `!` first when it is output only.
 */
export type Shapes = Record<string, Record<string, string>>
const SHAPES: Shapes = generated

type Form = 'object' | 'list' | 'map' | 'string' | 'number' | 'boolean' | 'any'

/** One place in a kind's spec, with what Google's types and the kind's declarations say of it. */
export class SpecNode {
  readonly form: Form
  readonly field: Field | undefined
  readonly ignored: boolean
  private readonly type: string
  private readonly children = new Map<string, SpecNode>()
  private item: SpecNode | undefined

  /**
   * @param fields the declarations in force: the kind's, or a list's columns
   * @param path the place as `fields` names it
   * @param fullPath the place from the root of the spec, without list indexes
   */
  constructor(
    readonly kind: Kind,
    described: string | undefined,
    readonly fields: readonly Field[],
    readonly path: string,
    readonly fullPath: string,
  ) {
    this.field = fields.find((field) => field.path === path)
    const holdsFields = fields.some((field) => path === '' || field.path.startsWith(`${path}.`))
    this.type = described?.replace('!', '') ?? (holdsFields || this.field?.group ? 'object' : 'any')
    this.form = formOf(this.type)
    const outputOnly = Boolean(described?.startsWith('!') || kind.ignoredPaths?.includes(fullPath))
    this.ignored = outputOnly && !this.field && !holdsFields
  }

  /** Whether its keys are merged and compared one by one. Lists, maps and declared fields are whole values. */
  get isContainer(): boolean {
    return this.field ? Boolean(this.field.group) : this.form === 'object'
  }

  get columns(): readonly Field[] | undefined {
    return this.field && 'columns' in this.field.control ? this.field.control.columns : undefined
  }

  keys(): string[] {
    const prefix = this.path ? `${this.path}.` : ''
    const declared = this.fields
      .filter((field) => field.path.startsWith(prefix))
      .map((field) => field.path.slice(prefix.length).replace(/\..*/, ''))
    return [...new Set([...declared, ...Object.keys(own(SHAPES, this.type) ?? {})])]
  }

  child(key: string): SpecNode | undefined {
    const known = this.children.get(key)
    if (known || !this.keys().includes(key)) return known
    const described = own(own(SHAPES, this.type) ?? {}, key)
    const child = new SpecNode(
      this.kind,
      described,
      this.fields,
      joinPath(this.path, key),
      joinPath(this.fullPath, key),
    )
    this.children.set(key, child)
    return child
  }

  at(path: string): SpecNode | undefined {
    return path.split('.').reduce<SpecNode | undefined>((node, key) => node?.child(key), this)
  }

  /** The items of a list, or the values of a map. */
  element(): SpecNode {
    const described = this.form === 'list' || this.form === 'map' ? this.type.slice(0, -2) : undefined
    return (this.item ??= new SpecNode(this.kind, described, this.columns ?? [], '', this.fullPath))
  }
}

function formOf(type: string): Form {
  if (type.endsWith('[]')) return 'list'
  if (type.endsWith('{}')) return 'map'
  return type === 'string' || type === 'number' || type === 'boolean' || type === 'any' ? type : 'object'
}

const roots = new WeakMap<Kind, SpecNode>()

export function specRoot(kind: Kind): SpecNode {
  const root = roots.get(kind) ?? new SpecNode(kind, kind.googleType, kind.fields, '', '')
  roots.set(kind, root)
  return root
}
