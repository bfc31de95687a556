import { expect } from '@playwright/test'
import { needsConfirmation, type Plan } from '@/lib/common/plan'
import type { Run } from '@/lib/common/run'
import type { Json } from '@/test/support/emulator'

/** A console's HTTP API, for arranging what a test is not about. */
export class ConsoleApi {
  constructor(private readonly server: { url: string; token: string }) {}

  send(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = { authorization: `Bearer ${this.server.token}` }
    return fetch(`${this.server.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })
  }

  /** A refusal throws. */
  async call(method: string, path: string, body?: unknown): Promise<Json> {
    const response = await this.send(method, path, body)
    const text = await response.text()
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`)
    return text ? JSON.parse(text) : undefined
  }

  plan(...resources: object[]): Promise<Plan> {
    return this.call('POST', '/plans', { resources })
  }

  /** Confirms all that the plan destroys, and doesn't wait. */
  start({ id, changes }: Plan): Promise<Run> {
    return this.call('POST', `/plans/${id}/apply`, {
      confirm: changes.filter(needsConfirmation).map((change) => change.id),
    })
  }

  async finish({ id }: Pick<Run, 'id'>): Promise<Run> {
    await (await this.send('GET', `/runs/${id}/events`)).text()
    return this.call('GET', `/runs/${id}`)
  }

  /** Plans and applies manifests, which must succeed. */
  async given(...resources: object[]): Promise<Run> {
    const run = await this.finish(await this.start(await this.plan(...resources)))
    expect({ status: run.status, error: run.error }).toEqual({ status: 'succeeded' })
    return run
  }
}
