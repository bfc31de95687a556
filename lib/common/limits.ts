import { withCommas } from './words'

export const MAX_RESOURCES = 20_000
export const MAX_DEPTH = 64

export const TOO_MANY_RESOURCES = `A plan may hold at most ${withCommas(MAX_RESOURCES)} resources. Split it into several.`
export const TOO_DEEP = `Values may be nested at most ${MAX_DEPTH} deep.`

export const MAX_REQUEST_MIB = 20
export const MAX_REQUEST_BYTES = MAX_REQUEST_MIB * 2 ** 20
