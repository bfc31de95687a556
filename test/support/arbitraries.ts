import fc, { type Arbitrary } from 'fast-check'

type Fields = Record<string, Arbitrary<unknown>>

/** An object with any of these fields. */
export const some = (fields: Fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true })

/** An object with the fields of all the parts. */
export const merged = (...parts: Arbitrary<object>[]): Arbitrary<object> =>
  fc.tuple(...parts).map((objects) => Object.assign({}, ...objects))
