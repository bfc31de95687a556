import { own } from '@/lib/common/json'
import { counted } from '@/lib/common/words'
import { ifMisspelt } from '../../misspelling'
import { HclError, isHclError } from '../../hcl/error'
import type { Budget } from '../budget'
import { allKnown, checkItems, weightOf, type Value } from '../values'
import { COLLECTION_FUNCTIONS } from './collections'
import type { Functions, HclFunction } from './define'
import { ENCODING_FUNCTIONS } from './encoding'
import { FORMAT_FUNCTIONS } from './format'
import { NUMBER_FUNCTIONS } from './numbers'
import { PATTERN_FUNCTIONS } from './patterns'
import { STRING_FUNCTIONS } from './strings'
import { TIME_FUNCTIONS } from './times'

export const FUNCTIONS: Functions = {
  ...COLLECTION_FUNCTIONS,
  ...ENCODING_FUNCTIONS,
  ...FORMAT_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...PATTERN_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...TIME_FUNCTIONS,
}

const CALL_COST = 3
const READS_DISK = /^(file\w*|templatefile|abspath|pathexpand)$/
const NEVER_THE_SAME = /^(timestamp|plantimestamp|uuid|bcrypt)$/

export function callFunction(name: string, args: Value[], budget: Budget): Value {
  const definition = own(FUNCTIONS, name.replace(/^core::/, ''))
  if (!definition) throw Object.assign(new HclError(whyMissing(name), undefined, 'unknown'), { lacksFunction: true })
  if (args.length < definition.minArguments || args.length > definition.maxArguments) {
    throw new HclError(`${name}() takes ${arityOf(definition)}, not ${args.length}.`)
  }
  try {
    budget.spend(CALL_COST + args.length)
    if (definition.picks) return definition.run(args, budget)
    allKnown(args)
    const weight = args.reduce<number>((sum, arg) => sum + weightOf(arg), 0)
    checkItems(weight / 2)
    budget.spend(weight)
    const result = definition.run(args, budget)
    checkItems(weightOf(result))
    budget.spend(weightOf(result))
    return result
  } catch (error) {
    throw isHclError(error, 'invalid') ? new HclError(`${name}(): ${error.message}`, error.at) : error
  }
}

function arityOf({ minArguments, maxArguments }: HclFunction): string {
  if (maxArguments === Infinity) return `at least ${counted(minArguments, 'argument')}`
  return minArguments === maxArguments
    ? counted(minArguments, 'argument')
    : `${minArguments} to ${maxArguments} arguments`
}

function whyMissing(name: string): string {
  const fix = 'Write the value out, or pass it as a variable.'
  if (READS_DISK.test(name)) return `${name}() would read the server's file system, which Plumbline never does. ${fix}`
  if (NEVER_THE_SAME.test(name)) return `${name}() gives another value each time, so no preview could hold. ${fix}`
  return `Plumbline has no function ${name}().${ifMisspelt(name, Object.keys(FUNCTIONS)) || ` ${fix}`}`
}
