import { afterAll, beforeAll } from 'vitest'
import { ManualClock, TestEmulator, type Json } from './emulator'

export const ZONE = 'us-central1-a'
export const REGION = 'us-central1'
export const OPERATION_MS = 10_000

/** One cluster of the emulator, in a project of its own, through Google's API. */
export class TestCluster {
  readonly clusters: string
  readonly path: string

  constructor(
    readonly google: TestEmulator,
    private readonly clock: ManualClock,
    readonly location: string,
    readonly project = google.newProject(),
  ) {
    this.clusters = `/v1/projects/${project}/locations/${location}/clusters`
    this.path = `${this.clusters}/main`
  }

  /** The answer to a call, or its refusal as `{ error }`. The operation is left running. */
  async start(method: string, suffix: string, body?: Json): Promise<Json> {
    return (await this.google.raw(method, this.path + suffix, body)).body
  }

  async startCreate(spec: Json = {}): Promise<Json> {
    const cluster = { name: 'main', ...(!spec.nodePools && { initialNodeCount: 1 }), ...spec }
    return (await this.google.raw('POST', this.clusters, { cluster })).body
  }

  async create(spec?: Json): Promise<this> {
    await this.finish(await this.startCreate(spec))
    return this
  }

  /** Lets an operation run to its end and returns it. A refusal throws. */
  finish(operation: Json): Promise<Json> {
    if (!operation.selfLink) throw new Error(`Refused: ${JSON.stringify(operation.error)}`)
    this.clock.advance(OPERATION_MS)
    return this.poll(operation)
  }

  async poll(operation: Json): Promise<Json> {
    return (await this.google.raw('GET', new URL(operation.selfLink).pathname)).body
  }

  async change(method: string, suffix: string, body?: Json): Promise<Json> {
    return this.finish(await this.start(method, suffix, body))
  }

  async update(update: Json): Promise<Json> {
    await this.change('PUT', '', { update })
    return this.read()
  }

  /** Has GKE do something by itself. */
  async control(suffix: string, body: Json = {}): Promise<Json> {
    return (await this.google.raw('POST', `/emulator${this.path}${suffix}`, body)).body
  }

  read(): Promise<Json> {
    return this.google.get(this.path)
  }

  pool(name = 'default-pool'): Promise<Json> {
    return this.google.get(`${this.path}/nodePools/${name}`)
  }

  /** The `targetSize` of each of a pool's instance group managers. */
  async sizes(name?: string): Promise<number[]> {
    const urls: string[] = (await this.pool(name)).instanceGroupUrls
    return Promise.all(urls.map(async (url) => (await this.google.get(new URL(url).pathname)).targetSize))
  }
}

/** Runs an emulator for a test file, on a clock that moves only when an operation is finished. */
export function gkeEmulator(): { clock: ManualClock; place(location?: string, project?: string): TestCluster } {
  const clock = new ManualClock()
  let google: TestEmulator
  beforeAll(async () => {
    google = await TestEmulator.start({ clock, operationMs: OPERATION_MS })
  })
  afterAll(() => google.close())
  return { clock, place: (location = ZONE, project) => new TestCluster(google, clock, location, project) }
}
