import { routes } from '@/lib/common/routes'
import { TestEmulator } from '@/test/support/emulator'
import { expect, SIGNED_OUT, test } from './support'
import { ConsoleApi } from './support/api'
import { applyAndVerify, expectAccessible, expectNoOverflow, runStatus, settledPreview } from './support/pages'

// Rules hold for a whole console, so these tests have one of their own.
test.use({ storageState: SIGNED_OUT })
test.slow()

const address = { project: 'acme-prod', location: 'us-central1' }
const template = { kind: 'NodeTemplate', ...address, name: 'spare', spec: { nodeType: 'n2-node-80-640' } }
const TEMPLATE = 'projects/acme-prod/regions/us-central1/nodeTemplates/spare'

test('two people take a plan through request, review, approval, apply and audit', async ({ ownServer, signInAs }) => {
  const server = await ownServer({ args: ['--operation-ms', '100'] })
  await new ConsoleApi(server).given(template)
  const [admin, operator] = [await signInAs('admin', server.url), await signInAs('operator', server.url)]

  await admin.goto(routes.rules())
  await admin.getByRole('button', { name: 'Add rule' }).click()
  await admin.getByLabel('Name').fill('Typed first')
  await admin.getByLabel('Condition').fill('change.kind ==')
  await admin.getByRole('button', { name: 'Save rule' }).click()
  await expect(admin.getByText('This is not a CEL expression')).toBeVisible()
  await expect(admin.getByLabel('Name')).toHaveValue('Typed first')
  await admin.getByRole('button', { name: 'Review what destroys or restarts' }).click()
  await admin.getByRole('button', { name: 'Try on recent plans' }).click()
  await expect(admin.getByRole('list', { name: 'Recent plans' })).toContainText('No match')
  await expectAccessible(admin)
  await admin.getByRole('button', { name: 'Save rule' }).click()
  await expect(admin.getByRole('dialog')).toHaveCount(0)
  await expect(admin.getByRole('listitem').filter({ hasText: 'Require approval' })).toBeVisible()

  await operator.goto(routes.edit(TEMPLATE, { description: 'Spare hosts' }))
  await expect(await settledPreview(operator)).toContainText('Needs approval')
  await operator.getByRole('link', { name: 'Continue to review' }).click()
  await operator.getByLabel('Your note').fill('Only the description changes.')
  await operator.getByRole('button', { name: 'Send for review' }).click()
  await expect(operator.getByText('Waiting for review')).toBeVisible()
  await expect(operator.getByRole('button', { name: 'Approve' })).toHaveCount(0)
  await expect(operator.getByRole('button', { name: 'Apply and destroy' })).toBeDisabled()

  await admin.getByRole('link', { name: 'Reviews' }).click()
  await expect(admin.getByRole('row', { name: /Replace node template spare/ })).toContainText('operator@example.com')
  await expectAccessible(admin)
  await admin.getByRole('link', { name: 'Replace node template spare' }).click()
  await expect(admin.getByText('Spare hosts').first()).toBeVisible()
  await expect(admin.getByRole('list', { name: 'Review history' })).toContainText('Only the description changes.')
  await expectAccessible(admin)
  await admin.setViewportSize({ width: 390, height: 844 })
  await admin.getByRole('link', { name: 'Go to the decision' }).click()
  await expect(admin.getByRole('button', { name: 'Approve' })).toBeInViewport({ ratio: 1 })
  await expectNoOverflow(admin)
  await admin.getByLabel('Your comment').fill('Nothing uses it.')
  await expect(admin.locator('a[href="/reviews"]', { hasText: '1 waiting' })).toHaveCount(1)
  await admin.getByRole('button', { name: 'Approve' }).click()
  await expect(admin.getByText('approved this plan')).toBeInViewport()
  await expect(admin.getByText('Approved', { exact: true })).toBeVisible()
  await expect(admin.getByRole('button', { name: /^(Reject|Comment)$/ })).toHaveText(['Comment', 'Reject'])
  await admin.setViewportSize({ width: 1440, height: 900 })
  await expect(admin.getByRole('link', { name: '1 waiting' })).toHaveCount(0)

  await operator.reload()
  await applyAndVerify(operator, 'spare')

  await admin.getByRole('link', { name: 'Audit' }).click()
  await admin.getByLabel('Action').selectOption('plan.')
  await admin.getByLabel('Target contains').fill('template SPARE')
  await admin.getByRole('button', { name: 'Filter' }).click()
  await admin.waitForURL(/action=plan/)
  await expect(admin.getByRole('row').filter({ hasText: 'Replace node template spare' })).toContainText([
    /operator@example.com.*plan.apply/,
    /admin@example.com.*plan.approve.*Nothing uses it/,
    /operator@example.com.*plan.request-review/,
  ])
  await expectAccessible(admin)
  await admin.getByRole('button', { name: 'Verify the chain' }).click()
  await expect(admin.getByRole('dialog')).toContainText('Intact')
})

test('a freeze stops a plan until it is overridden, and the plan can then be scheduled', async ({
  ownServer,
  signInAs,
}) => {
  const server = await ownServer({ args: ['--operation-ms', '100'] })
  const admin = await signInAs('admin', server.url)
  const projects = admin.getByRole('textbox', { name: 'Projects' })
  const inDays = (days) =>
    admin.evaluate(
      (ms) => new Date(Date.now() + ms - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 16),
      days * 86_400_000,
    )

  await admin.goto(routes.rules())
  await admin.getByRole('button', { name: 'Add freeze' }).click()
  await admin.getByLabel('Reason').fill('Year end')
  await admin.getByLabel('From').fill(await inDays(-1))
  await admin.getByLabel('Until').fill(await inDays(3))
  await projects.fill('acme-prdo')
  await admin.getByRole('button', { name: 'Save freeze' }).click()
  await expect(projects).toHaveAccessibleDescription(/Did you mean acme-prod\?/)
  await admin.getByLabel('The name is right').check()
  await admin.getByRole('button', { name: 'Save freeze' }).click()
  await expect(admin.getByText('Matches no project')).toBeVisible()
  await expect(admin.getByText('In force')).toBeHidden()
  await admin.getByRole('button', { name: 'Edit' }).click()
  await projects.fill('acme-prod')
  await admin.getByRole('button', { name: 'Save freeze' }).click()
  await expect(admin.getByText('In force')).toBeVisible()

  const api = new ConsoleApi(server)
  const [from, to] = [5, 9].map((days) => new Date(Date.now() + days * 86_400_000).toISOString())
  const { freezes } = await api.call('GET', '/rules')
  await api.call('PUT', '/rules', { rules: [], freezes: [...freezes, { from, to, reason: 'Launch' }] })
  await admin.goto(routes.plan((await api.plan(template)).id))
  await expect(admin.getByText(/frozen until .*Year end/)).toBeVisible()
  await expect(admin.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled()
  await expect(admin.getByText('Coming freeze: Launch')).toBeVisible()
  const override = admin.getByRole('listitem').filter({ hasText: 'Year end' }).getByRole('button', { name: 'Override' })
  await override.click()
  await expect(admin.getByRole('dialog')).toBeVisible()
  await admin.getByLabel('Reason for the override').fill('Needed for an outage')
  await admin.getByRole('button', { name: 'Override the freeze' }).click()
  await expect(admin.getByRole('button', { name: 'Apply', exact: true })).toBeEnabled()

  await admin.getByRole('button', { name: 'Schedule…' }).click()
  await admin.getByLabel('Start at').fill(await inDays(1))
  await expect(admin.getByRole('button', { name: 'Schedule', exact: true })).toBeEnabled()
  await admin.getByLabel('Start at').fill(await inDays(6))
  await expect(admin.getByRole('dialog')).toContainText(/frozen at that time.*Launch/)
  await admin.getByLabel('Reason for the override').fill('Part of the launch')
  await expectAccessible(admin)
  await admin.getByRole('button', { name: 'Override and schedule' }).click()
  await expect(admin.getByText('if the plan still holds then')).toBeVisible()
  await expect(runStatus(admin)).toHaveText('Scheduled')
  await admin.getByRole('button', { name: 'Cancel run' }).click()
  await admin.getByRole('button', { name: 'Cancel the run' }).click()
  await expect(admin.getByRole('button', { name: 'Revert' })).toHaveAccessibleDescription(/nothing to undo/)
  await expect(admin.locator('main:focus-within')).toHaveCount(1)
})

test('a plan under review has its title and the frame of its page before Google answers', async ({
  ownServer,
  signInAs,
}) => {
  const server = await ownServer()
  const api = new ConsoleApi(server)
  const plan = await api.plan(template)
  await api.call('POST', `/plans/${plan.id}/review`, {})
  const approver = await signInAs('approver', server.url)
  await TestEmulator.at(server.emulatorUrl!).call('PUT', '/emulator/v1/latency', { ms: 60_000 })
  await approver.goto(routes.plan(plan.id), { waitUntil: 'commit', timeout: 20_000 })
  await expect(approver).toHaveTitle(/^Plan: Create node template spare/)
  await expect(approver.getByRole('status', { name: 'Loading' })).toBeVisible()
})
