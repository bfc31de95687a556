import { afterAll, beforeAll, expect, test } from 'vitest'
import { recordAudit } from '@/lib/governance/audit'
import { listAudit, verifyAudit } from '@/lib/services/audit'
import { startConsole } from './support/console'
import { templateManifest } from './support/node-group-specs'

let app
const viewer = { email: 'viewer@example.com', role: 'viewer' }
const audit = async (query) => (await app.api('GET', `/audit?${query}`)).body

beforeAll(async () => void (app = await startConsole()))
afterAll(() => app.close())

test('a refusal, an apply and its run are recorded, newest first', async () => {
  const project = app.newProject()
  const plan = await app.plan(templateManifest(project))
  await expect(app.start(plan, viewer)).rejects.toMatchObject({ code: 'forbidden' })
  const run = await app.apply(plan)
  expect((await audit('pageSize=3')).items.map(({ actor, action, target }) => [actor, action, target])).toEqual([
    [app.actor.email, 'run.succeeded', `runs/${run.id}`],
    [app.actor.email, 'plan.apply', `plans/${plan.id}`],
    [viewer.email, 'plan.apply.refused', `plans/${plan.id}`],
  ])
})

test('each filter finds what the table shows', async () => {
  const who = { email: 'ada@example.com', issuedBy: 'issuer@example.com' }
  const details = [
    { name: 'Nightly CI' },
    { title: 'Resize "db"\0\ud800' },
    { title: 'x', error: { message: 'No room for `hosts`' } },
  ]
  for (const [index, detail] of details.entries())
    await recordAudit(app.runtime.store, who, 'test.words', `things/${index}`, { detail })
  const found = async (query) => (await audit(`action=test.words&${query}`)).items.map(({ target }) => target.at(-1))
  expect(await found('target=nightly+ci')).toEqual(['0'])
  expect(await found('target=size+"DB"')).toEqual(['1'])
  expect(await found('target=room+for+hosts')).toEqual(['2'])
  expect([await found('target=title'), await found('actor=a@example.com')]).toEqual([[], []])
  for (const actor of ['Ada', 'ADA@example.com', who.issuedBy]) expect(await found(`actor=${actor}`)).toHaveLength(3)
})

test("a short name is not found in another run's id", async () => {
  const [other, meant] = ['runs/7f3a9cdb-41e2-4068-a1c4-7e90b35f62d8', 'runs/52c1e7a0-93f4-4c1e-8a07-6e2f90c4a135']
  await recordAudit(app.runtime.store, app.actor, 'test.ids', other, { detail: { title: 'Resize web' } })
  await recordAudit(app.runtime.store, app.actor, 'test.ids', meant, { detail: { title: 'Resize db' } })
  const found = async (part) => (await audit(`action=test.ids&target=${part}`)).items.map(({ target }) => target)
  expect([await found('DB'), await found('7f3a9')]).toEqual([[meant], []])
  for (const part of ['7f3a9c', 'runs/7', other]) expect(await found(part)).toEqual([other])
})

test('taking a backup is recorded', async () => {
  await app.api('GET', '/backup')
  expect((await audit('pageSize=1')).items).toMatchObject([{ actor: app.actor.email, action: 'backup.take' }])
})

test('entries written at once form one chain, and page and filter', async () => {
  const who = { email: 'busy@example.com' }
  await Promise.all(
    Array.from({ length: 30 }, (_, i) => recordAudit(app.runtime.store, who, 'test.write', `odd\0\ud800%/${i}`)),
  )
  const first = await audit('actor=busy@example.com&pageSize=20')
  const second = await audit(`actor=busy@example.com&pageSize=20&pageToken=${first.nextPageToken}`)
  expect([new Set([...first.items, ...second.items].map(({ target }) => target)).size, second.nextPageToken]).toEqual([
    30,
    undefined,
  ])
  expect((await audit('action=test.&target=%25/2')).items).toHaveLength(11)
  expect((await audit('action=test.&to=2020-01-01T00:00:00Z')).items).toEqual([])
  expect(await verifyAudit(app.runtime, app.actor)).toMatchObject({ intact: true })
})

test('a member sees only entries about their own projects', async () => {
  for (const projects of [[], ['mine'], ['mine', 'theirs']]) {
    await recordAudit(app.runtime.store, app.actor, 'test.scope', projects.join(), { projects })
  }
  const seen = async (actor) =>
    (await listAudit(app.runtime, actor, { action: 'test.scope' })).items.map(({ target }) => target)
  expect(await seen({ ...viewer, projects: ['mine'] })).toEqual(['mine'])
  expect(await seen(viewer)).toEqual(['mine,theirs', 'mine'])
})

test('the CSV export is safe in a spreadsheet', async () => {
  await recordAudit(app.runtime.store, app.actor, 'test.csv', '=1+1')
  expect((await app.api('GET', '/audit/export?format=csv&action=test.csv')).body).toContain(`"'=1+1"`)
})

test.each([
  [
    "update audit set entry = replace(entry, 'test.tamper', 'test.other'), action = 'test.other' where position = $1 - 1",
    /has been altered/,
  ],
  ["update audit set actor = 'other@example.com' where position = $1 - 1", /has been altered/],
  ['delete from audit where position = $1 - 1', /has been removed/],
  ['delete from audit where position = $1', /cut or rewritten/],
])('verifying notices: %s', async (statement, message) => {
  const { store } = app.runtime
  for (const target of ['a', 'b']) await recordAudit(store, app.actor, 'test.tamper', target)
  const { head, entries } = await verifyAudit(app.runtime, app.actor)
  const undone = store.transaction(async () => {
    await store.query(statement, [entries])
    throw await verifyAudit(app.runtime, app.actor, head)
  })
  await expect(undone).rejects.toMatchObject({ intact: false, message: expect.stringMatching(message) })
})
