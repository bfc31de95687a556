import { expect, test } from 'vitest'
import { completeSettings, readSettings } from '@/lib/settings'
import { createLogger } from './log'

test('a line of the log is JSON, with no secret in it', () => {
  const env = { PLUMBLINE_SECRET: 'the-"cookie"-secret', PLUMBLINE_ADMIN_TOKEN: 'the-admins-token' }
  const written: string[] = []
  const log = createLogger(completeSettings(readSettings(env, { live: true })), { write: (line) => written.push(line) })
  const err = Object.assign(
    new Error(`refused ${env.PLUMBLINE_ADMIN_TOKEN}`, { cause: new Error(env.PLUMBLINE_SECRET) }),
    {
      config: { headers: { authorization: 'Bearer ya29.from-google' } },
    },
  )

  log.error({ err, request: { cookie: 'session=abc' } }, 'It failed')

  expect(JSON.parse(written[0])).toMatchObject({
    level: 'error',
    message: 'It failed',
    err: { message: 'refused [hidden]', cause: { message: '[hidden]' } },
    request: { cookie: '[hidden]' },
  })
  expect(written[0]).not.toMatch(/ya29|admins-token|-secret/)
})
