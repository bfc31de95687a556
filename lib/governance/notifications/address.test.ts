import { expect, test } from 'vitest'
import { checkedLookup, webhookUrlFault } from './address'

// Only the functions are tested here: nothing is resolved or connected to.

test.each([
  'http://169.254.169.254/',
  'http://169.254.0.1:8080/x',
  'http://2852039166/',
  'http://0xa9.254.0251.254/',
  'http://[fe80::1]/',
  'http://[::ffff:169.254.169.254]/',
  'http://[::169.254.169.254]/',
  'http://[64:ff9b::a9fe:a9fe]/',
  'http://[2002:a9fe:a9fe::]/',
  'http://[fd20:ce::254]/',
  'http://Metadata.Google.Internal./',
  'http://0.0.0.0/',
  'ftp://example.com/',
  'hooks.example.com',
])('%s is refused', (url) => {
  expect(webhookUrlFault(url)).toBeDefined()
})

test.each([
  'https://hooks.example.com/a?b=c',
  'http://127.0.0.1:9000/',
  'http://10.1.2.3/',
  'http://[::1]/',
  'http://169.255.0.1/',
])('%s is allowed', (url) => {
  expect(webhookUrlFault(url)).toBeUndefined()
})

test.each([
  [[{ address: '192.0.2.1' }], false],
  [[{ address: '192.0.2.1' }, { address: 'fe80::1%eth0' }], true],
  ['169.254.169.254', true],
])('a name that resolves to %j is refused: %s', (found, isRefused) => {
  let outcome
  checkedLookup((_name, _options, done) => done(null, found))(
    'hooks.example.com',
    {},
    (error) => (outcome = error !== null),
  )
  expect(outcome).toBe(isRefused)
})
