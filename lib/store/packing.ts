import { promisify } from 'node:util'
import { constants, gunzip, gzip } from 'node:zlib'

/** Gzipped JSON, for values of megabytes that repeat themselves. */
export function pack(value: object): Promise<Uint8Array> {
  return promisify(gzip)(JSON.stringify(value), { level: constants.Z_BEST_SPEED })
}

export async function unpack<Value>(bytes: Uint8Array): Promise<Value> {
  return JSON.parse((await promisify(gunzip)(bytes)).toString()) as Value
}
