import pLimit from 'p-limit'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { ComputeProject, DAILY_SNAPSHOTS, REGION } from './support/compute'
import { startConsole } from './support/console'
import { addDisks, diskPath, policyIn } from './support/policies'

let app
beforeAll(async () => void (app = await startConsole({ operationMs: 0 })))
afterEach(() => app.cloud.clearFaults())
afterAll(() => app.close())

const nameAt = (index) => `p-${String(index).padStart(4, '0')}`
const range = (from, count) => Array.from({ length: count }, (_, offset) => from + offset)

async function readsDuring(project, work) {
  await app.cloud.raw('DELETE', '/emulator/v1/requests')
  const result = await work()
  const { items } = await app.cloud.get(`/emulator/v1/requests?project=${project}`)
  const count = (pattern) => items.filter(({ method, path }) => method === 'GET' && pattern.test(path)).length
  return { result, count }
}

describe('in a region of 1,100 policies, which Google lists in three pages', () => {
  let google
  beforeAll(async () => {
    google = new ComputeProject(app.cloud)
    const add = (index) =>
      google.call('POST', `${REGION}/resourcePolicies`, { name: nameAt(index), ...DAILY_SNAPSHOTS })
    const limit = pLimit(16)
    await Promise.all(range(0, 1100).map((index) => limit(add, index)))
  })
  const preview = (indexes) => app.plan(indexes.map((index) => policyIn(google.id, DAILY_SNAPSHOTS, nameAt(index))))

  test.each([
    { about: 'a few', live: range(600, 5), missing: [], pages: 0, alone: 5 },
    { about: 'many on the first page', live: range(0, 50), missing: [], pages: 1, alone: 0 },
    { about: 'many, with two strays', live: [...range(0, 50), 1099], missing: [5000], pages: 1, alone: 2 },
    { about: 'many on the last page', live: range(1050, 50), missing: [], pages: 3, alone: 0 },
    { about: 'all, and new ones', live: range(0, 1100), missing: range(5000, 10), pages: 3, alone: 0 },
  ])('a preview of $about reads $pages pages and $alone single policies', async ({ live, missing, pages, alone }) => {
    const { result, count } = await readsDuring(google.id, () => preview([...live, ...missing]))
    expect(result.changes.map(({ action }) => action)).toEqual([
      ...live.map(() => 'none'),
      ...missing.map(() => 'create'),
    ])
    expect([count(/resourcePolicies$/), count(/resourcePolicies\//)]).toEqual([pages, alone])
  })

  test('a list that fails is no reason to take its policies as absent', async () => {
    await app.cloud.arrange({
      kind: 'missing-permission',
      project: google.id,
      permission: 'compute.resourcePolicies.list',
    })
    await expect(preview(range(0, 50))).rejects.toMatchObject({ code: 'google_error' })
  })
})

describe("a run of 60 policies doesn't list the project's disks for each", () => {
  test.each([
    { about: 'no disks', attaches: false },
    { about: 'a disk each', attaches: true },
  ])('when they name $about', async ({ attaches }) => {
    const google = new ComputeProject(app.cloud)
    const names = range(0, 60).map(nameAt)
    await addDisks(google, ...names)
    const specOf = (name) => ({ ...DAILY_SNAPSHOTS, ...(attaches && { attachments: [diskPath(name)] }) })
    const plan = await app.plan(names.map((name) => policyIn(google.id, specOf(name), name)))
    const { count } = await readsDuring(google.id, () => app.apply(plan))
    // Checked and verified one by one, they would take 120 lists.
    expect(count(/aggregated\/disks$/)).toBeLessThan(attaches ? 70 : 5)
  })
})
