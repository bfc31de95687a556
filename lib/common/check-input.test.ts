import { expect, test } from 'vitest'
import { z } from 'zod'
import { checkInput } from './check-input'

test('a missing field is named, and an unknown one comes with those that there are', () => {
  const schema = z.strictObject({ rules: z.array(z.strictObject({ name: z.string(), when: z.string().optional() })) })
  expect(() => checkInput(schema, { rules: [{ if: 'true' }] })).toThrow(
    expect.objectContaining({
      problems: [
        { path: 'rules[0].name', message: 'This is required: give a value of type string.' },
        { path: 'rules[0]', message: 'There is no field "if". The fields are name and when.' },
      ],
    }),
  )
})
