import ipaddr from 'ipaddr.js'
import { HclError } from '../../hcl/error'
import { asInteger, asItems, asNumber, asString, exact, list, type Value } from '../values'
import { fixed, variadic, type Functions } from './define'

interface Network {
  first: bigint
  prefix: number
  bits: number
}

function networkOf(value: Value): Network {
  const text = asString(value)
  if (!ipaddr.isValidCIDR(text)) throw new HclError('Expected an address range such as 10.0.0.0/16.')
  const [address, prefix] = ipaddr.parseCIDR(text)
  const bytes = address.toByteArray()
  const hostBits = BigInt(bytes.length * 8 - prefix)
  const number = bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n)
  return { first: (number >> hostBits) << hostBits, prefix, bits: bytes.length * 8 }
}

function addressText(number: bigint, bits: number): string {
  const bytes = Array.from({ length: bits / 8 }, (_, index) =>
    Number((number >> BigInt(bits - 8 * (index + 1))) & 255n),
  )
  return ipaddr.fromByteArray(bytes).toString()
}

function sizeOf({ bits, prefix }: Network, extraBits = 0): bigint {
  if (extraBits < 0 || prefix + extraBits > bits)
    throw new HclError(`A /${prefix} cannot be extended by ${extraBits} bits.`)
  return 1n << BigInt(bits - prefix - extraBits)
}

function addressAt(network: Network, offset: bigint): string {
  if (offset < 0n || offset >= sizeOf(network)) throw new HclError(`A /${network.prefix} has no room for this.`)
  return addressText(network.first + offset, network.bits)
}

function consecutiveSubnets([range = null, ...extras]: Value[]): Value {
  const network = networkOf(range)
  let next = 0n
  return list(
    extras.map(asInteger).map((extraBits) => {
      const size = sizeOf(network, extraBits)
      const start = ((next + size - 1n) / size) * size
      next = start + size
      return `${addressAt(network, start)}/${network.prefix + extraBits}`
    }),
  )
}

function parseInteger(text: Value, base: Value): number {
  const radix = asInteger(base)
  if (radix < 2 || radix > 36)
    throw new HclError('Plumbline reads bases from 2 to 36.', undefined, radix > 36 ? 'unknown' : 'invalid')
  const digits = asString(text).replace(/^[+-]/, '')
  if (!digits || [...digits].some((digit) => Number.isNaN(parseInt(digit, radix))))
    throw new HclError(`This is not a number in base ${radix}.`)
  return exact(parseInt(asString(text), radix))
}

export const NUMBER_FUNCTIONS: Functions = {
  abs: fixed((number) => Math.abs(asNumber(number))),
  ceil: fixed((number) => exact(Math.ceil(asNumber(number)))),
  floor: fixed((number) => Math.floor(asNumber(number))),
  log: fixed((number, base) => exact(Math.log(asNumber(number)) / Math.log(asNumber(base)))),
  max: variadic(1, (args) => args.map(asNumber).reduce((a, b) => Math.max(a, b))),
  min: variadic(1, (args) => args.map(asNumber).reduce((a, b) => Math.min(a, b))),
  parseint: fixed(parseInteger),
  pow: fixed((number, power) => exact(asNumber(number) ** asNumber(power))),
  signum: fixed((number) => Math.sign(asNumber(number))),
  sum: fixed((items) => {
    if (asItems(items).length === 0) throw new HclError('The list is empty.')
    return asItems(items)
      .map(asNumber)
      .reduce((a, b) => exact(a + b))
  }),

  cidrhost: fixed((range, host) => {
    const [network, number] = [networkOf(range), BigInt(asInteger(host))]
    return addressAt(network, number < 0n ? sizeOf(network) + number : number)
  }),
  cidrnetmask: fixed((range) => {
    const network = networkOf(range)
    if (network.bits !== 32) throw new HclError('Only IPv4 ranges have a netmask.')
    return addressText((1n << 32n) - sizeOf(network), 32)
  }),
  cidrsubnet: fixed((range, extraBits, index) => {
    const network = networkOf(range)
    const start = sizeOf(network, asInteger(extraBits)) * BigInt(asInteger(index))
    return `${addressAt(network, start)}/${network.prefix + asInteger(extraBits)}`
  }),
  cidrsubnets: variadic(1, consecutiveSubnets),
}
