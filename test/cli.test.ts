import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import type { Server } from 'node:http'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { beforeAll, describe, expect, test } from 'vitest'
import { startCli } from './support/cli'
import type { TestConsole } from './support/console'
import type { Program, ProgramOptions } from './support/program'

let app: TestConsole
let server: Server
let folder: string
let launch: (command: string, options?: ProgramOptions) => Program

beforeAll(async () => {
  const cli = await startCli()
  ;({ app, server, folder, launch } = cli)
  return cli.close
})

const plumbline = (command: string, options?: ProgramOptions) => launch(command, options).ended()

function fleet(spec: object = { size: 1 }, project = app.newProject()) {
  const template = {
    kind: 'NodeTemplate',
    project,
    location: 'us-central1',
    name: 'n2',
    spec: { nodeType: 'n2-node-80-640' },
  }
  const group = {
    kind: 'NodeGroup',
    project,
    location: 'us-central1-a',
    name: 'hosts',
    spec: { nodeTemplate: 'n2', ...spec },
  }
  const groupId = `projects/${project}/zones/us-central1-a/nodeGroups/hosts`
  return { project, groupId, manifests: [template, group], input: JSON.stringify([template, group]) }
}

describe('plan', () => {
  test('shows the fields and the calls, and sends nothing', async () => {
    const { project, manifests } = fleet()
    await app.converge(manifests)
    const before = await app.writes(project)
    const { code, stdout } = await plumbline('plan -f - --detailed-exitcode', fleet({ size: 3 }, project))
    expect(code).toBe(2)
    expect(stdout).toMatch(
      /~ update NodeGroup hosts[^]*~ size: 1 → 3[^]*POST \S+\/addNodes[^]*Already as wanted: 1 resource/,
    )
    expect(stdout).not.toContain('\x1b')
    expect(await app.writes(project)).toEqual(before)
  })

  test('with --json prints the plan as the API has it', async () => {
    const { code, stdout } = await plumbline('plan -f - --json', fleet())
    expect(code).toBe(0)
    expect(JSON.parse(stdout)).toEqual((await app.api('GET', `/plans/${JSON.parse(stdout).id}`)).body)
  })

  test('gives a problem its file and line, also in UTF-16', async () => {
    const yaml = '\uFEFFkind: NodeTemplate\r\nlocation: us-central1\r\nname: n2\r\nspec:\r\n  nodeTipe: x\r\n'
    writeFileSync(join(folder, 'wrong.yaml'), yaml, 'utf16le')
    const { code, stdout, stderr } = await plumbline(`plan -f ./wrong.yaml --project ${app.newProject()} --json`)
    expect(code).toBe(1)
    expect(stderr).toMatch(/wrong\.yaml:5 spec\.nodeTipe.*\n.*nodeType/)
    expect(JSON.parse(stdout)).toMatchObject({ error: { code: 'invalid' }, problems: expect.any(Array) })
  })

  test("shows control characters in people's text, and never sends them to the terminal", async () => {
    const { input } = fleet({ size: 1, description: 'a\x1b[2K\r\x9b\u202eb' })
    for (const flags of ['', ' --json']) {
      const { stdout } = await plumbline(`plan -f -${flags}`, { input })
      expect(stdout).toContain(String.raw`a\u001b[2K\r\u009b\u202eb`)
    }
  })

  test("fails if it is left waiting for something that can't come", async () => {
    const preload = join(folder, 'never-answers.cjs')
    writeFileSync(preload, "require('node:http').request = () => ({ on() {}, end() {} })")
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }
    expect(await plumbline('plan -f -', { input: fleet().input, env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('stopped before its end'),
    })
  })

  test('loads neither the server nor the emulator', () => {
    const sources = readFileSync(join(folder, 'dist/main.cjs'), 'utf8').match(/(?<=^\/\/ )\S+\.[jt]s$/gm)!
    expect(sources).toContain('cli/commands/plan.ts')
    expect(sources.filter((source) => /zod|hono|yaml|^emulator|^cli\/serve/.test(source))).toEqual([])
  })
})

describe('apply', () => {
  test('needs --yes where it cannot ask, and then applies once', async () => {
    const { project, input, manifests } = fleet()
    expect(await plumbline('apply -f -', { input })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--yes'),
    })
    expect(await app.writes(project)).toEqual([])
    expect(await plumbline('apply -f - --yes', { input })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Applied: 2 of 2'),
    })
    await app.expectSettled(manifests)
    expect(await plumbline('apply -f -', { input })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('No changes'),
    })
  })

  test('destroys only what --confirm names', async () => {
    const { groupId, manifests } = fleet()
    await app.converge(manifests)
    const { id } = await app.plan({ kind: 'NodeGroup', id: groupId, absent: true })
    const refused = await plumbline(`apply ${id} --yes --confirm ${groupId}-2`)
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`--confirm ${groupId}\n`) })
    await app.expectSettled(manifests)
    const { code, stdout } = await plumbline(`apply ${id} --yes --json --confirm ${groupId}`)
    expect([code, JSON.parse(stdout).status]).toEqual([0, 'succeeded'])
  })

  test("fails with Google's words when the run does", async () => {
    const { project, input } = fleet()
    await app.cloud.arrange({ kind: 'failed-operation', project, message: 'No hosts left.' })
    expect(await plumbline('apply -f - --yes', { input })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/failed +n2[^]*No hosts left[^]*skipped +hosts/),
    })
  })

  test('follows a run through a lost connection', async () => {
    const { project, input } = fleet()
    await app.cloud.arrange({ kind: 'server-error', project, only: 'writes', path: 'nodeGroups' })
    const applying = launch('apply -f - --yes', { input })
    await applying.printed(/done +n2/)
    server.closeAllConnections()
    await applying.printed(/reconnecting/)
    await app.cloud.clearFaults()
    expect(await applying.exit).toBe(0)
    expect(applying.stdout.match(/done +\w+:/g)).toHaveLength(2)
  })
})

test('stages come from a file beside the manifests, show in the preview and the run, and are promoted', async () => {
  const [staging, production] = [app.newProject(), app.newProject()]
  mkdirSync(join(folder, 'staged'))
  const write = (name: string, edit = (text: string) => text) => {
    const example = readFileSync(join(import.meta.dirname, '../examples/staged', name), 'utf8')
    const text = example.replace('acme-staging', staging).replace('acme-prod', production).replace('30s', '4s')
    writeFileSync(join(folder, 'staged', name), edit(text))
  }
  write('snapshots.yaml')
  write('stages.yaml', (text) => text.replace('soak: 4s', 'soak: long'))
  const inputs = '-f staged --stages ./staged/stages.yaml'
  expect((await plumbline(`plan ${inputs}`)).stderr).toMatch(/staged\/stages\.yaml:5 stages\[0\]\.soak\n.*30m/)
  write('stages.yaml', () => '# none yet\n')
  expect((await plumbline(`plan ${inputs}`)).stderr).toMatch(/holds no stages/)

  write('stages.yaml')
  const applying = launch(`apply ${inputs} --yes`)
  const [, runId] = await applying.printed(/plumbline promote (\S+)\n/)
  expect(applying.stdout).toMatch(/^Stage 1 of 2: staging \(1 change, then soaks for 4s\)\n\n\+ create/)
  expect(applying.stdout).toMatch(/soaking +Stage staging · \ds left[^]*held +Stage production/)
  expect(await app.writes(production)).toEqual([])
  expect((await plumbline(`promote ${runId} --stage staging`)).code).toBe(1)
  expect(await plumbline(`promote ${runId}`)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Promoted/) })
  expect(await applying.exit).toBe(0)
  expect(applying.stdout).toMatch(/done +Stage production\n\nApplied: 2 of 2/)
})

test('get lists resources, and shows one as a manifest that changes nothing', async () => {
  const { project, groupId, manifests } = fleet({ autoscalingPolicy: { mode: 'ON', maxNodes: 3 } })
  await app.converge(manifests)
  expect((await plumbline(`get node-groups --project ${project}`)).stdout).toMatch(
    /^KIND.*\nNodeGroup +hosts .*READY\n$/,
  )
  expect(JSON.parse((await plumbline(`get ${groupId} --json`)).stdout)).toMatchObject({ id: groupId, status: 'READY' })
  const { stdout: content } = await plumbline(`get NodeGroup hosts --project ${project}`)
  await app.expectSettled({ files: [{ name: 'shown.yaml', content }] })
  expect((await plumbline(`get NodeGroup host --project ${project}`)).code).toBe(1)
  expect((await plumbline(`export --kind node-groups --project ${project}`)).stdout.match(/^kind: .*/gm)).toEqual([
    'kind: NodeGroup',
  ])
})

test('doctor puts the command that turns an API on in a line of its own', async () => {
  const project = app.newProject()
  await app.cloud.arrange({ kind: 'api-disabled', project, service: 'osconfig.googleapis.com' })
  expect((await plumbline(`doctor --project ${project}`)).stdout).toMatch(
    /\n +Turn the API on with `gcloud services enable osconfig/,
  )
})

test('doctor --round-trip passes on what it could read back, and fails on what it could not', async () => {
  const { project, manifests } = fleet()
  await app.converge(manifests)
  expect(await plumbline(`doctor --project ${project} --round-trip`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Round trip\n +ok +Exported and previewed 2 resources/),
  })
  await app.cloud.arrange({ kind: 'missing-permission', project, permission: 'compute.nodeGroups.list' })
  const { code, stdout } = await plumbline(`doctor --project ${project} --round-trip --json`)
  expect([code, JSON.parse(stdout).roundTrip]).toMatchObject([1, { passed: false, compared: 1, unread: [{}] }])
})

test('doctor fails while something cannot be read, and prints the fix', async () => {
  const project = app.newProject()
  await app.cloud.arrange({ kind: 'missing-permission', project, permission: 'recommender.*' })
  expect(await plumbline(`doctor --project ${project}`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/warning +Deprecated APIs.*\n +gcloud .*containerDiagnosisViewer/),
  })
  await app.cloud.arrange({ kind: 'missing-permission', project, permission: 'compute.disks.list' })
  expect(await plumbline(`doctor --project ${project}`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed +Compute Engine.*compute\.disks\.list.*\n +gcloud .*roles\/compute\.viewer/),
  })
})

test('role writes the file, and beside it the commands, with no console', async () => {
  const command = 'role change --optional --project shop --member user:admin@example.com'
  expect(await plumbline(command, { env: { PLUMBLINE_DATA_DIR: 'elsewhere' } })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^title: Plumbline Changer\n[^#]* - logging.logEntries.list\n[^#]*$/),
    stderr: expect.stringContaining(
      'shop --member=user:admin@example.com --role=projects/shop/roles/plumblineChanger\n',
    ),
  })
})

test.each([
  { command: 'plan', says: /with -f/ },
  { command: 'role read --member admin@example.com', says: /user:EMAIL/ },
  { command: 'plan -f - --var env', says: /NAME=VALUE/ },
  { command: 'apply some-plan --project other', says: /stored plan/ },
  { command: 'get tea-pots', says: /no kind "tea-pots"/ },
  { command: 'export --format xml', says: /yaml, json, terraform/ },
  { command: 'serve --port 70000', says: /0 to 65535/ },
  { command: 'serve', env: { DATABASE_URL: 'sqlite://' }, says: /DATABASE_URL must/ },
  { command: 'get', env: { PLUMBLINE_DATA_DIR: 'elsewhere' }, says: /No console is running/ },
  { command: 'get', env: { PLUMBLINE_TOKEN: 'wrong' }, says: /does not accept PLUMBLINE_TOKEN/ },
  { command: 'get', env: { PLUMBLINE_URL: 'localhost:3000' }, says: /PLUMBLINE_URL must/ },
  { command: 'get', env: { PLUMBLINE_URL: 'http://127.0.0.1:1' }, says: /Set PLUMBLINE_TOKEN/ },
])('$command with $env says what is wrong', async ({ command, env, says }) => {
  const { code, stdout, stderr } = await plumbline(command, { env })
  expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(says) })
  expect(stderr).not.toMatch(/^\s+at /m)
})

test('backup asks the running console, and restore makes a folder that can be backed up in turn', async () => {
  await app.plan({ resources: [] })
  const run = (command: string, env?: ProgramOptions['env']) => launch(command, { env }).ended()
  const elsewhere = { PLUMBLINE_DATA_DIR: 'restored' }
  expect(await run('backup first.gz')).toMatchObject({ code: 0, stdout: expect.stringContaining('target emulator') })
  expect(await run('backup first.gz')).toMatchObject({ code: 1, stderr: expect.stringContaining('first.gz exists') })
  expect(await run('backup none.gz', elsewhere)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no records'),
  })
  expect(await run('restore first.gz', elsewhere)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Restored/),
  })
  expect(await run('backup second.gz', elsewhere)).toMatchObject({ code: 0 })
  const rowsOf = (name: string) =>
    gunzipSync(readFileSync(join(folder, name)))
      .toString()
      .match(/^plans\t.*/gm)
      .sort()
  expect(rowsOf('second.gz')).toEqual(rowsOf('first.gz'))
})
