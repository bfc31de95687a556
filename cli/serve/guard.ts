import { randomUUID } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import { AppError } from '@/lib/common/errors'
import { CLIENT_ADDRESS_HEADER, REQUEST_PATH_HEADER } from '@/lib/common/request-path'
import { quoted } from '@/lib/common/words'
import type { Settings } from '@/lib/settings'
import { isLoopback } from '@/lib/settings/loopback'

type Address = Pick<Settings, 'host' | 'publicUrl'>
type Incoming = Pick<IncomingMessage, 'headers' | 'url'> & { socket?: { remoteAddress?: string } }

const HOST_HEADER = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d{1,5})?$/i
const PROXY_ADVICE = 'If the console is meant to be reached there, set PLUMBLINE_PUBLIC_URL.'

/** When an action redirects, Next fetches the page from this server itself, with the first request's headers. */
const CHECKED = { header: 'x-plumbline-checked', proof: randomUUID() }

/**
 * Any web page can send requests to a port on its reader's machine. A foreign `Host` gives away a name that was
 * pointed here to read the answers, and a foreign `Origin` a page that wants to act with the reader's cookie.
 */
export function refusalOf({ headers, url }: Incoming, address: Address): AppError | undefined {
  const { host = '', origin } = headers
  if (!url?.startsWith('/')) return new AppError('bad_request', 'The request must name a path.')
  if (headers[CHECKED.header] === CHECKED.proof) return undefined
  if (!isOwnHost(host, address)) {
    return new AppError('forbidden', `This console does not answer to the host ${quoted(host)}. ${PROXY_ADVICE}`)
  }
  if (origin !== undefined && origin !== address.publicUrl && origin !== directOrigin(host, address)) {
    return new AppError('forbidden', `Requests from ${quoted(origin)} are refused. ${PROXY_ADVICE}`)
  }
  return undefined
}

/** Replaces the headers that Next trusts with what the settings say, whatever the sender put in them. */
export function setTrustedHeaders({ headers, url, socket }: Incoming, address: Address): void {
  const own = new URL(headers.origin ?? address.publicUrl ?? `http://${headers.host}`)
  headers['x-forwarded-host'] = own.host
  headers['x-forwarded-proto'] = own.protocol.slice(0, -1)
  headers[CHECKED.header] = CHECKED.proof
  // A proxy adds its own peer last. What stands before that is the sender's claim.
  const proxied = address.publicUrl && String(headers['x-forwarded-for']).split(',').at(-1)?.trim()
  headers[CLIENT_ADDRESS_HEADER] = proxied && isIP(proxied) ? proxied : (socket?.remoteAddress ?? '')
  headers[REQUEST_PATH_HEADER] = url?.replace(/[?&]_rsc(=[^&]*)?$/, '')
}

/** Any port will do, because tunnels and containers map them. */
function isOwnHost(header: string, { host, publicUrl }: Address): boolean {
  const name = HOST_HEADER.exec(header)?.[1]?.toLowerCase()
  if (!name || !URL.canParse(`http://${header}`)) return false
  if (isLoopback(name) || name === host.toLowerCase() || isPublicName(name, publicUrl)) return true
  // Health probes use a machine's address, and nobody can point an address elsewhere.
  return !isLoopback(host) && isIP(name.replace(/^\[|\]$/g, '')) !== 0
}

/** The public name has only the public origin: its plain HTTP twin is anyone's on the network. */
function directOrigin(host: string, { publicUrl }: Address): string | undefined {
  const { origin, hostname } = new URL(`http://${host}`)
  return isPublicName(hostname, publicUrl) && !isLoopback(hostname) ? undefined : origin
}

function isPublicName(name: string, publicUrl: string | undefined): boolean {
  return publicUrl !== undefined && name === new URL(publicUrl).hostname
}
