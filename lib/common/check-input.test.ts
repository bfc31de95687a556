import { expect, test } from 'vitest'
import { z } from 'zod'
import { checkInput } from './check-input'

test('an unknown field is refused with those that there are', () => {
  const schema = z.strictObject({ rules: z.array(z.strictObject({ name: z.string(), when: z.string().optional() })) })
  expect(() => checkInput(schema, { rules: [{ name: 'a', if: 'true' }] })).toThrow(
    expect.objectContaining({
      problems: [{ path: 'rules[0]', message: 'There is no field "if". The fields are name and when.' }],
    }),
  )
})
