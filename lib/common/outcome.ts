import type { ErrorCode } from './errors'
import type { Problem } from './problem'

export interface Failure {
  code: ErrorCode
  message: string
  problems?: Problem[]
}

/** What pages and server actions hand to the browser, because Next hides the message of an error that is thrown. */
export type Outcome<Value> = { value: Value; failure?: undefined } | { value?: undefined; failure: Failure }

/** A value as JSON text. React drops a key named `__proto__` between server and browser, and users' maps may have one. */
export type Wire<Value> = string & { readonly carries?: Value }

export function toWire<Value>(value: Value): Wire<Value> {
  return JSON.stringify(value)
}

export function fromWire<Value>(wire: Wire<Value>): Value {
  return JSON.parse(wire) as Value
}
