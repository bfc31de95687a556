import type { Budget } from '../budget'
import type { Value } from '../values'

export interface HclFunction {
  minArguments: number
  maxArguments: number
  /** It only picks from its arguments, so it costs little whatever their size, and decides itself which must be known. */
  picks?: boolean
  run(args: Value[], budget: Budget): Value
}

export type Functions = Record<string, HclFunction>

/** A function of `run`'s parameters, of which the last `optional` have defaults. */
export function fixed(run: (...args: Value[]) => Value, optional = 0): HclFunction {
  return { minArguments: run.length, maxArguments: run.length + optional, run: (args) => run(...args) }
}

export function variadic(minArguments: number, run: HclFunction['run']): HclFunction {
  return { minArguments, maxArguments: Infinity, run }
}

export function picking(definition: HclFunction): HclFunction {
  return { ...definition, picks: true }
}
