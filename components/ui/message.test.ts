import { isValidElement, type ReactNode } from 'react'
import { expect, test } from 'vitest'
import { Message } from './message'

test.each([
  ['Run `plumbline doctor`.', ['Run ', { code: 'plumbline doctor' }, '.']],
  ['`plumbline link` makes one', ['', { code: 'plumbline link' }, ' makes one']],
  ['"a`b`c" is not a name', ['"a`b`c" is not a name']],
  ['"`id`" is not a name', ['"`id`" is not a name']],
])('%s is shown as %j', (text, shown) => {
  const parts = Message({ text }) as ReactNode[]
  expect(
    parts.map((part) => (isValidElement<{ children: string }>(part) ? { code: part.props.children } : part)),
  ).toEqual(shown)
})
