import { routes } from '@/lib/common/routes'
import { expect, SIGNED_OUT, signInToDemo, test } from './support'
import { ConsoleApi } from './support/api'
import { tabTo } from './support/keyboard'

// Rules hold for a whole console, so this test has one of its own.
test.use({ storageState: SIGNED_OUT })

test('a rule is typed by keyboard, and outlasts a refusal, a reload and an expired sign-in', async ({
  ownServer,
  signInAs,
}) => {
  const server = await ownServer()
  const page = await signInAs('admin', server.url)
  const { keyboard } = page
  const [dialog, add] = [page.getByRole('dialog'), page.getByRole('button', { name: 'Add rule' })]
  const condition = dialog.getByRole('textbox', { name: 'Condition' })
  await tabTo(page.getByRole('link', { name: 'Rules' }))
  await keyboard.press('Enter')
  await expect(page).toHaveURL(routes.rules())
  await tabTo(add, 1)
  await keyboard.press('Enter')
  await tabTo(dialog.getByLabel('Name'))
  await keyboard.type('No deletions')
  await tabTo(condition)
  await keyboard.type('change.action ==')
  await tabTo(dialog.getByRole('button', { name: 'Save rule' }))
  await keyboard.press('Enter')
  await expect(condition).toHaveAccessibleDescription(/not a CEL expression/)
  await expect(condition).toBeFocused()

  await page.reload()
  await expect(condition).toHaveValue('change.action ==')
  await condition.fill('change.action == "delete"')
  await page.context().clearCookies()
  await dialog.getByRole('button', { name: 'Save rule' }).click()
  await signInToDemo(page)
  await dialog.getByRole('button', { name: 'Save rule' }).click()
  await expect(dialog).toBeHidden()
  const api = new ConsoleApi(server)
  expect((await api.call('GET', '/rules')).rules).toMatchObject([
    { name: 'No deletions', when: 'change.action == "delete"' },
  ])

  // What was saved, or cancelled, does not come back.
  await add.click()
  await expect(dialog.getByLabel('Name')).toHaveValue('')
  await dialog.getByLabel('Name').fill('Second thoughts')
  await keyboard.press('Escape')
  await expect(add).toBeFocused()
  await keyboard.press('Enter')
  await expect(dialog.getByLabel('Name')).toHaveValue('')
  await keyboard.press('Escape')

  await tabTo(page.getByRole('button', { name: 'Remove' }))
  await keyboard.press('Enter')
  await tabTo(dialog.getByRole('button', { name: 'Remove' }))
  await keyboard.press('Enter')
  await expect(page.getByText('There are no rules')).toBeVisible()
  await expect(page.getByRole('main')).toBeFocused()
})
