import { setMaxListeners } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LoggedRequest } from '@/emulator/control/schemas'
import { needsConfirmation, type Plan } from '@/lib/common/plan'
import { hasEnded, type Run, type RunSummary } from '@/lib/common/run'
import { TestEmulator, type RawAnswer } from '@/test/support/emulator'
import type { Manifests } from '@/test/support/manifests'
import { TestPostgres } from '@/test/support/postgres'
import { Dice } from './dice'
import { Fleet } from './fleet'
import { judge, type Violations } from './judge'
import { FAULTS, newProject, randomRequest } from './workload'

export interface ChaosOptions {
  store: 'embedded' | 'postgres'
  seed: number
  /** It goes on until both are reached. */
  runs: number
  kills: number
  onProgress?: (runs: number, kills: number) => void
}

export interface ChaosReport {
  /** Counts by name, like `runs succeeded` or `faults lost-answer`. */
  figures: Record<string, number>
  violations: Violations & { crashes: string[] }
}

const PROJECTS = 12
/** The console's own waits, shortened so that a thousand runs fit in minutes. */
const TIMING = {
  leaseMs: 3_000,
  tickMs: 300,
  backoff: { firstMs: 20, longestMs: 300 },
  settleMs: 300,
  vanishedMs: 5_000,
}
/** A run that takes longer is given up on, and counts as unfinished unless it ends after all. */
const RUN_LIMIT_MS = 120_000

class Chaos {
  readonly figures: Record<string, number> = {}
  readonly plans = new Map<string, Plan>()
  readonly contested = new Set<string>()
  #started = 0
  #underWay = 0
  #kills = 0

  constructor(
    private readonly options: ChaosOptions,
    private readonly fleet: Fleet,
    private readonly signal: AbortSignal,
    private readonly postgres?: TestPostgres,
  ) {}

  count(name: string, more: number = 1): void {
    this.figures[name] = (this.figures[name] ?? 0) + more
  }

  /** One person at work in one project. Now and then a second applies a plan at the same time. */
  async operate(manifests: Manifests): Promise<void> {
    const dice = new Dice(`${this.options.seed}/${manifests.project}`)
    while (this.#started < this.options.runs || this.#kills < this.options.kills) {
      const requests = Array.from({ length: dice.chance(0.1) ? 2 : 1 }, () => randomRequest(dice, manifests))
      const cancelAfterMs = dice.chance(0.05) ? dice.between(0, 200) : undefined
      const answers = await Promise.all(requests.map((request) => this.fleet.api('POST', '/plans', request)))
      const plans = answers
        .flatMap(({ status, body }) => (status === 201 ? [body as Plan] : []))
        .filter(({ changes }) => changes.some(({ calls }) => calls.length > 0))
      for (const plan of plans) this.plans.set(plan.id, plan)
      if (plans.length > 1) for (const { id } of plans) this.contested.add(id)
      await Promise.all(plans.map((plan) => this.#apply(plan, cancelAfterMs)))
    }
  }

  async #apply(plan: Plan, cancelAfterMs: number | undefined): Promise<void> {
    const confirm = plan.changes.filter(needsConfirmation).map(({ id }) => id)
    const answer = await this.fleet.api('POST', `/plans/${plan.id}/apply`, { confirm })
    if (answer.status !== 202) return this.count('plans refused as stale')
    this.#started++
    this.#underWay++
    let run = answer.body as Run
    if (cancelAfterMs !== undefined)
      await sleep(cancelAfterMs).then(() => this.fleet.api('POST', `/runs/${run.id}/cancel`, {}))
    for (const limit = Date.now() + RUN_LIMIT_MS; !hasEnded(run.status) && Date.now() < limit;) {
      await this.fleet.drain(`/runs/${run.id}/events`)
      run = (await this.fleet.api('GET', `/runs/${run.id}`)).body as Run
    }
    this.#underWay--
  }

  /** Kills at even intervals of work. On PostgreSQL it also pauses replicas and restarts the database. */
  async disrupt(): Promise<void> {
    const { fleet, postgres, signal, options } = this
    const dice = new Dice(`${options.seed}/kills`)
    const spacing = options.runs / (options.kills + 1)
    while (this.#kills < options.kills) {
      while (this.#started < spacing * (this.#kills + 1)) await sleep(20, undefined, { signal })
      await sleep(dice.between(0, 300))
      const slot = dice.between(0, fleet.size - 1)
      this.count('kills')
      this.count('runs under way at kills', this.#underWay)
      await fleet.kill(slot)
      if (dice.chance(0.2)) {
        await fleet.killWhileStarting(dice.between(300, 2_000))
        this.count('further kills while starting')
      }
      await fleet.start(slot)
      this.#kills++
      options.onProgress?.(this.#started, this.#kills)
      if (this.#kills % 5 === 0 && postgres) {
        await fleet.pause((slot + 1) % fleet.size, TIMING.leaseMs * 1.5)
        this.count('pauses past the lease')
      }
      if (this.#kills % 12 === 0 && postgres) {
        await postgres.halt().then(() => postgres.resume())
        this.count('database restarts')
      }
    }
  }

  async report(writes: LoggedRequest[]): Promise<ChaosReport> {
    const runs: RunSummary[] = []
    for (let token: string | undefined = ''; token !== undefined;) {
      const answer: RawAnswer = await this.fleet.api('GET', `/runs?pageSize=500${token && `&pageToken=${token}`}`)
      const page = answer.body as { items: RunSummary[]; nextPageToken?: string }
      runs.push(...page.items)
      token = page.nextPageToken
    }
    this.count('runs', runs.length)
    for (const { planId, status, error } of runs) {
      this.count(`runs ${status}${error ? ` (${error.code})` : ''}`)
      const changes = this.plans.get(planId)?.changes.filter(({ action }) => action !== 'none') ?? []
      for (const { kind, action } of changes) [kind, action].forEach((name) => this.count(`changes ${name}`))
    }
    for (const { effect, faults } of writes) {
      this.count(`writes ${effect}`)
      for (const fault of faults) this.count(`faults on writes: ${fault}`)
    }
    const violations = judge({ plans: this.plans, contested: this.contested, runs, writes })
    return { figures: this.figures, violations: { ...violations, crashes: this.fleet.crashes } }
  }
}

/** Drives random plans through faults and kills. The seed fixes the choices; the timing is the machine's. */
export async function runChaos(options: ChaosOptions): Promise<ChaosReport> {
  const ending = new AbortController()
  setMaxListeners(0, ending.signal)
  const dataDir = mkdtempSync(join(tmpdir(), 'plumbline-chaos-'))
  const cloud = await TestEmulator.start({ operationMs: 60 })
  const postgres = options.store === 'postgres' ? await TestPostgres.start() : undefined
  const replica = { endpoint: cloud.url, dataDir, databaseUrl: await postgres?.newDatabase(), timing: TIMING }
  const fleet = new Fleet(replica, postgres ? 2 : 1, ending.signal)
  try {
    const projects = await Promise.all(Array.from({ length: PROJECTS }, () => newProject(cloud)))
    await cloud.call('DELETE', '/emulator/v1/requests')
    for (const [index, fault] of FAULTS.entries()) await cloud.arrange({ ...fault, seed: options.seed * 100 + index })
    await Promise.all(Array.from({ length: fleet.size }, (_, slot) => fleet.start(slot)))

    const chaos = new Chaos(options, fleet, ending.signal, postgres)
    const start = Date.now()
    await Promise.all([chaos.disrupt(), ...projects.map((manifests) => chaos.operate(manifests))])
    chaos.count('seconds', Math.round((Date.now() - start) / 1000))
    return await chaos.report(await cloud.writes())
  } finally {
    ending.abort()
    await fleet.close()
    await Promise.all([cloud.close(), postgres?.close()])
    rmSync(dataDir, { recursive: true, force: true })
  }
}
