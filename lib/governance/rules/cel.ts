import { celEnv, isCelError, parse, plan, type CelInput } from '@bufbuild/cel'
import { strings } from '@bufbuild/cel/ext'
import { messageOf } from '@/lib/common/errors'
import { isObject, type Json } from '@/lib/common/json'

type Expr = ReturnType<typeof parse>['expr']

/** `error`: the expression failed on this change, or gave something other than true or false. */
export type Condition = (change: CelInput) => boolean | { error: string }

const ENVIRONMENT = celEnv({ funcs: strings })
const TYPE_NAMES = [
  'bool',
  'bytes',
  'double',
  'int',
  'list',
  'map',
  'null_type',
  'string',
  'type',
  'uint',
  'google',
  'strings',
]

/** Whole numbers become CEL's ints, so that `size + 1` works, and objects become maps, so that any key is plain text. */
export function toCel(value: Json | undefined): CelInput {
  if (Array.isArray(value)) return value.map(toCel)
  if (isObject(value)) {
    return new Map(Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, toCel(item)]])))
  }
  return typeof value === 'number' && Number.isSafeInteger(value) ? BigInt(value) : (value ?? null)
}

function* unknownNames(expr: Expr | undefined, known: readonly string[]): Generator<string> {
  if (!expr) return
  const { case: form, value } = expr.exprKind
  const inner: (Expr | undefined)[] = []
  let scope = known
  if (form === 'identExpr' && !known.includes(value.name)) yield value.name
  if (form === 'selectExpr') inner.push(value.operand)
  if (form === 'listExpr') inner.push(...value.elements)
  if (form === 'structExpr') inner.push(...value.entries.map((entry) => entry.value))
  if (form === 'callExpr') inner.push(value.target, ...value.args)
  if (form === 'comprehensionExpr') {
    inner.push(value.iterRange, value.loopStep)
    scope = [...known, value.iterVar, value.iterVar2, value.accuVar]
  }
  for (const part of inner) yield* unknownNames(part, scope)
}

/** Throws, in words for the rule's author, if the expression can never be evaluated. */
export function compileCondition(expression: string): Condition {
  let parsed: ReturnType<typeof parse>
  try {
    parsed = parse(expression)
  } catch (error) {
    const where = messageOf(error).replace(/^<input>:(\d+):(\d+):/, 'line $1, column $2:')
    throw new Error(`This is not a CEL expression (${where}).`, { cause: error })
  }
  const [unknown] = unknownNames(parsed.expr, ['change', ...TYPE_NAMES])
  if (unknown)
    throw new Error(`A rule can't see "${unknown}". Everything is under change, like change.kind or change.spec.size.`)
  const evaluate = plan(ENVIRONMENT, parsed)
  return (change) => {
    try {
      const result = evaluate({ change })
      if (isCelError(result)) return { error: result.message }
      return typeof result === 'boolean' ? result : { error: 'it gives neither true nor false' }
    } catch (error) {
      return { error: messageOf(error) }
    }
  }
}
