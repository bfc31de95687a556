import ipaddr from 'ipaddr.js'

export function overlap(a: string, b: string): boolean {
  const [[first, firstBits], [second, secondBits]] = [ipaddr.IPv4.parseCIDR(a), ipaddr.IPv4.parseCIDR(b)]
  return first.match(second, Math.min(firstBits, secondBits))
}

export function addressAt(cidr: string, offset: number): string {
  const bytes = Buffer.from(ipaddr.IPv4.networkAddressFromCIDR(cidr).octets)
  bytes.writeUInt32BE((bytes.readUInt32BE() + offset) % 2 ** 32)
  return bytes.join('.')
}

/** A free address after the gateway's. */
export function addressIn(cidr: string, taken: Set<string | undefined>): string {
  for (let offset = 2 + taken.size; ; offset++) if (!taken.has(addressAt(cidr, offset))) return addressAt(cidr, offset)
}
