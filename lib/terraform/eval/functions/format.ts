import { HclError } from '../../hcl/error'
import type { Budget } from '../budget'
import {
  asBool,
  asInteger,
  asNumber,
  asString,
  checkItems,
  checkLength,
  exact,
  isSequence,
  known,
  list,
  weightOf,
  type Value,
} from '../values'
import { variadic, type Functions } from './define'
import { encodeJson } from './encoding'
import { charactersOf } from './strings'

const VERB = /%([-+# 0]{0,5})(\d{0,9})(?:\.(\d{0,9}))?(?:\[(\d{1,9})\])?(.?)/gs
const RADIXES = new Map([
  ['b', 2],
  ['o', 8],
  ['d', 10],
  ['x', 16],
  ['X', 16],
])

function withTwoDigitExponent(text: string): string {
  return text.replace(/e([+-])(\d)$/, 'e$10$2')
}

function digitsOf(value: Value, verb: string, precision: number | undefined): string {
  const radix = RADIXES.get(verb)
  if (radix)
    return Math.abs(asInteger(value))
      .toString(radix)
      .padStart(precision ?? 0, '0')
  const number = exact(Math.abs(asNumber(value)))
  if (verb === 'e' || verb === 'E') return withTwoDigitExponent(number.toExponential(precision ?? 6))
  if (verb !== 'f') throw new HclError(`Plumbline does not know the verb %${verb}.`, undefined, 'unknown')
  const digits = precision ?? 6
  // Go rounds an exact half to the even digit, and toFixed rounds it up.
  const scaled = number * 10 ** digits
  return (scaled % 2 === 0.5 ? Math.floor(scaled) / 10 ** digits : number).toFixed(digits)
}

function formatOne(value: Value, verb: string, flags: string, width: number, precision: number | undefined): string {
  const pad = (text: string): string => {
    const padding = (flags.includes('0') ? '0' : ' ').repeat(Math.max(0, width - (width && charactersOf(text).length)))
    return flags.includes('-') ? text + padding : padding + text
  }
  if (verb === 'v') return pad(typeof value === 'string' && !flags.includes('#') ? value : encodeJson(value))
  if (verb === 't') return String(asBool(value))
  if (verb === 's' || verb === 'q') {
    const text = precision ? charactersOf(asString(value)).slice(0, precision).join('') : asString(value)
    return pad(verb === 'q' ? encodeJson(text) : text)
  }
  if (!/[bodxXeEfgG]/.test(verb)) throw new HclError(`%${verb} is not a formatting verb. Write a percent sign as %%.`)
  if ((precision ?? 0) > 20) throw new HclError('The limit is a precision of 20.', undefined, 'unknown')
  const lowerCase = digitsOf(value, verb, precision)
  const digits = /[XE]/.test(verb) ? lowerCase.toUpperCase() : lowerCase
  const sign = asNumber(value) < 0 ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : ''
  if (flags.includes('-')) return (sign + digits).padEnd(width)
  return flags.includes('0') ? sign + digits.padStart(width - sign.length, '0') : (sign + digits).padStart(width)
}

function format(template: string, args: Value[], budget: Budget): string {
  let next = 0
  let used = 0
  let length = 0
  const text = template.replace(
    VERB,
    (_, flags: string, width: string, precision: string | undefined, position: string | undefined, verb: string) => {
      if (verb === '%') return '%'
      if (position) next = Number(position) - 1
      const value = args[next++]
      if (value === undefined) throw new HclError('There are more verbs than values.')
      used = Math.max(used, next)
      budget.spend(weightOf(value))
      checkLength(Number(width))
      const part = formatOne(
        known(value),
        verb,
        flags,
        Number(width),
        precision === undefined ? undefined : Number(precision),
      )
      checkLength((length += part.length))
      return part
    },
  )
  if (used < args.length) throw new HclError('There are more values than verbs.')
  return text
}

function formatEach(template: string, args: Value[], budget: Budget): Value {
  const [length = 1, ...others] = new Set(args.filter(isSequence).map(({ items }) => items.length))
  if (others.length > 0) throw new HclError('The lists must have the same length.')
  checkItems(length * (args.length + weightOf(template)))
  let characters = 0
  return list(
    Array.from({ length }, (_, index) => {
      const text = format(
        template,
        args.map((arg) => (isSequence(arg) ? (arg.items[index] ?? null) : arg)),
        budget,
      )
      checkLength((characters += text.length))
      return text
    }),
  )
}

export const FORMAT_FUNCTIONS: Functions = {
  format: variadic(1, ([template = null, ...args], budget) => format(asString(template), args, budget)),
  formatlist: variadic(1, ([template = null, ...args], budget) => formatEach(asString(template), args, budget)),
}
