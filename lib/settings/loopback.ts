import { isIPv4 } from 'node:net'

/** Whether a host name or address, with no port, can only mean this machine. */
export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'))
}
