import { expect, test } from 'vitest'
import { refusalOf, setTrustedHeaders } from './guard'

const LOCAL = { host: '127.0.0.1' }
const EXPOSED = { host: '0.0.0.0' }
const PROXIED = { host: '127.0.0.1', publicUrl: 'https://plumbline.example.com' }

test.each([
  { address: LOCAL, host: 'localhost:3000' },
  { address: LOCAL, host: '127.0.0.1:3000', origin: 'http://127.0.0.1:3000' },
  { address: LOCAL, host: '[::1]:8080', origin: 'http://[::1]:8080' },
  { address: EXPOSED, host: '192.0.2.7:3000' },
  { address: PROXIED, host: 'plumbline.example.com', origin: 'https://plumbline.example.com' },
  { address: PROXIED, host: '127.0.0.1:3000', origin: 'https://plumbline.example.com' },
])('lets in $host from $origin on $address', ({ address, ...headers }) => {
  expect(refusalOf({ url: '/', headers }, address)).toBeUndefined()
})

test.each([
  { address: LOCAL, host: undefined },
  { address: LOCAL, host: 'other.example' },
  { address: LOCAL, host: 'localhost.other.example:3000' },
  { address: LOCAL, host: 'other.example@localhost' },
  { address: LOCAL, host: 'localhost:99999' },
  { address: LOCAL, host: '192.0.2.7:3000' },
  { address: EXPOSED, host: 'other.example:3000' },
  { address: LOCAL, host: 'localhost:3000', origin: 'https://other.example' },
  { address: LOCAL, host: 'localhost:3000', origin: 'http://localhost:3001' },
  { address: LOCAL, host: 'localhost:3000', origin: 'null' },
  { address: LOCAL, host: 'localhost:3000', origin: 'http://other.example', 'x-forwarded-host': 'other.example' },
  { address: LOCAL, host: 'other.example', 'x-plumbline-checked': 'true' },
  { address: PROXIED, host: 'plumbline.example.com', origin: 'http://plumbline.example.com' },
])('refuses $host from $origin on $address', ({ address, ...headers }) => {
  expect(refusalOf({ url: '/', headers }, address)?.code).toBe('forbidden')
})

test.each([
  { address: LOCAL, client: '127.0.0.1' },
  { address: PROXIED, client: '192.0.2.7' },
])("on $address the sender's address is $client, whatever it claims", ({ address, client }) => {
  const headers = { host: 'localhost', 'x-forwarded-for': '192.0.2.1, 192.0.2.7', 'x-plumbline-client': '192.0.2.2' }
  setTrustedHeaders({ url: '/', headers, socket: { remoteAddress: '127.0.0.1' } }, address)
  expect(headers['x-plumbline-client']).toBe(client)
})

test('forwarding headers come from the settings, not from the sender', () => {
  const headers = { host: '127.0.0.1:3000', 'x-forwarded-host': 'other.example', 'x-forwarded-proto': 'ftp' }
  setTrustedHeaders({ url: '/activity?project=a&_rsc=1x', headers }, PROXIED)
  expect(headers).toMatchObject({
    'x-forwarded-host': 'plumbline.example.com',
    'x-forwarded-proto': 'https',
    'x-plumbline-path': '/activity?project=a',
  })
})
