import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { GoogleRequest, HttpCall } from '@/lib/common/google'
import type { ClusterReading } from '@/lib/common/kubernetes'
import { DEFAULT_RATE_QUOTAS, type RateQuotas } from '@/lib/common/rate-quotas'
import { MINUTE } from '@/lib/common/time'
import { Allowance, type Need } from './allowance'
import { backoffMs } from './backoff'
import { Billing } from './billing'
import { Brake, isQuotaRefusal } from './brake'
import { describe } from './clients'
import {
  applicationDefault,
  discardToken,
  fixedToken,
  type AuthClient,
  type Caller,
  type Credentials,
} from './credentials'
import { isGoogleError, isPassing } from './errors'
import type { Failure } from './failure'
import { identityOf, type Identity } from './identity'
import { Clusters, type KubernetesOptions } from './kubernetes'
import { Lanes } from './lanes'
import { HeldBack, Pace, type Rank } from './pace'
import { quotaGroupOf, quotaOf, servesCancel } from './quota-groups'
import { projectOf, resourcePathOf } from './requests'
import { Watched, type WatchOptions } from './watched'

export interface GcpOptions {
  /** One origin for all of Google's APIs. */
  endpoint?: string
  /** In place of Application Default Credentials. */
  accessToken?: string
  billingProject?: string
  /** Chooses other credentials for some calls, given the server's own. */
  chooseCredentials?: (server: Credentials) => Credentials
  /** Refuses every call that isn't known to be a read. */
  readOnly?: boolean
  requestTimeoutMs?: number
  /** Unset: calls are held back only once one is refused. */
  rateQuotas?: RateQuotas
  /** How many servers draw on the quotas now. Each takes an equal part. */
  replicas?: () => number
}

export interface ReadOptions {
  signal?: AbortSignal
  /** `false`: the caller does its own waiting. */
  retry?: boolean
  /** Under a rate limit, it goes after previews and runs. */
  background?: boolean
}

export interface WriteOptions {
  signal?: AbortSignal
  /** For Google's audit log. */
  reason: string
  /** Runs when nothing but sending is left to do. If it throws, nothing is sent. */
  beforeSend?: () => Promise<void>
}

export interface CallRecord {
  request: GoogleRequest
  outcome: 'ok' | Failure
  seconds: number
}

export interface Gcp {
  /** Any read, also those by POST. Failures that pass are retried for a few seconds. */
  read<Answer>(request: GoogleRequest<Answer>, options?: ReadOptions): Promise<Answer>
  /** A read of OS Config that is asked for again and again. All who ask share it, and it leaves people room. */
  watch<Answer>(request: GoogleRequest<Answer>, options?: WatchOptions): Promise<Answer>
  /** Waits until the share of OS Config's quota that watching has has room for one more read, and takes it. */
  reserveRead(project: string, need: Need, signal?: AbortSignal): Promise<void>
  /** The nodes, pods and disruption budgets of the cluster with this id. It never throws. */
  kubernetes(cluster: string, options?: KubernetesOptions): Promise<ClusterReading>
  /** Sends once, never again. Only a run may call this. */
  write<Answer>(request: GoogleRequest<Answer>, options: WriteOptions): Promise<Answer>
  describe(request: GoogleRequest): Promise<HttpCall>
  /** Who Google takes this view's calls in a project for. It never throws. */
  identity(project?: string): Promise<Identity>
  /** Has the server get a new token, and forgets what Google said about the billing project. */
  reloadCredentials(): void
  /** Whether a Compute `wait` would start at once. */
  canWait(project: string): boolean
  /**
   * The same connection and limits, with credentials chosen for this person. A run's calls leave previews room, and
   * its reads fail rather than wait long for the quota, so that it checks everything anew before it writes.
   */
  actingFor(person: string, purpose?: 'run'): Gcp
  onCall(listener: (call: CallRecord) => void): void
}

/** Who a view's calls are for. */
interface Sender {
  person?: string
  rank: Rank
}

const READ_ATTEMPTS = 6
const READ_BACKOFF = { firstMs: 150, longestMs: 2_000 }
const READ_QUOTA_WAIT_MS = 8_000
const IDLE_MS = 5 * MINUTE
const WAIT_TIMEOUT_MS = 150_000

function headerText(text: string): string {
  return text.replace(/[^ -~]+/g, (run) => Buffer.from(run).toString('hex').replace(/../g, '%$&'))
}

function madeOnUse<Value extends object>(idleMs: number, make: () => Value): LRUCache<string, Value> {
  return new LRUCache({ max: 10_000, ttl: idleMs, updateAgeOnGet: true, ttlAutopurge: true, memoMethod: make })
}

export function createGcp(options: GcpOptions): Gcp {
  const { endpoint, accessToken, billingProject, requestTimeoutMs = 60_000, rateQuotas, replicas = () => 1 } = options
  const server = accessToken ? fixedToken(accessToken) : applicationDefault()
  const credentials = options.chooseCredentials?.(server) ?? server
  const billing = new Billing(billingProject)
  const lanes = new Lanes()
  const clusters = new Clusters(endpoint)
  const listeners: ((call: CallRecord) => void)[] = []
  const brakes = madeOnUse(IDLE_MS, () => new Brake())
  const paces = new LRUCache<string, Pace>({ max: 10_000, ttl: IDLE_MS, updateAgeOnGet: true })
  const { osconfig } = rateQuotas ?? DEFAULT_RATE_QUOTAS
  const allowances = madeOnUse(IDLE_MS, () => new Allowance(() => osconfig / replicas()))
  const watches = madeOnUse(MINUTE, () => new Watched<unknown>())
  const users = new WeakMap<AuthClient, string>()

  /** Who Google takes the caller for. People who share the server's account are one user. */
  async function userOf(caller: Caller): Promise<string> {
    // Sending the call will report the failure.
    const client = await credentials(caller).catch(() => undefined)
    if (!client) return 'nobody'
    const user = users.get(client) ?? randomUUID()
    users.set(client, user)
    return user
  }

  function paceOf(request: GoogleRequest, group: string): Pace | undefined {
    const quota = quotaOf(request, rateQuotas)
    if (quota && !paces.has(group)) paces.set(group, new Pace(() => quota / replicas()))
    return paces.get(group)
  }

  async function once<Answer>(
    request: GoogleRequest<Answer>,
    { person, rank }: Sender,
    { signal, reason, beforeSend, background }: Partial<WriteOptions> & ReadOptions,
  ): Promise<Answer> {
    const caller = { project: projectOf(request), person }
    const isWait = request.method.endsWith('Operations.wait')
    const isWrite = reason !== undefined
    const timeoutMs = isWait ? WAIT_TIMEOUT_MS : requestTimeoutMs
    const headers = { ...(reason && { 'x-goog-request-reason': headerText(reason) }) }
    const send = async (): Promise<Answer> => {
      const start = performance.now()
      const record = (outcome: CallRecord['outcome']): void =>
        listeners.forEach((listener) => listener({ request, outcome, seconds: (performance.now() - start) / 1000 }))
      try {
        const terms = {
          credentials,
          caller,
          endpoint,
          readOnly: options.readOnly,
          headers,
          timeoutMs,
          signal,
          beforeSend,
        }
        const answer = await billing.send(request, terms, isWrite)
        record('ok')
        return answer
      } catch (error) {
        if (isGoogleError(error)) record(error.failure)
        throw error
      }
    }
    const group = quotaGroupOf(request, isWrite, request.api === 'osconfig' ? await userOf(caller) : '')
    // Inside the lane, so that a refusal also stops the calls that are queued there.
    return lanes.run(isWait ? 'waits' : isWrite ? 'writes' : 'reads', caller.project, () => {
      const pace = paceOf(request, group)
      pace?.assertRoom(rank)
      return brakes.memo(group).run(() => {
        pace?.noteSent(rank)
        return send()
      }, background)
    })
  }

  async function retrying<Answer>(
    attempt: () => Promise<Answer>,
    { signal, background, retry = true }: ReadOptions,
    mostHeldMs = Infinity,
  ): Promise<Answer> {
    const heldUntil = performance.now() + mostHeldMs
    let start = performance.now()
    let giveUpAt: number | undefined
    for (let failures = 0; ;) {
      try {
        return await attempt()
      } catch (error) {
        if (retry && error instanceof HeldBack) {
          if (performance.now() + error.waitMs > heldUntil) throw error
          await error.turn({ signal, giveUpAt: heldUntil })
          start = performance.now()
          giveUpAt = undefined
          continue
        }
        if (!retry || !isPassing(error) || performance.now() - start > requestTimeoutMs) throw error
        if (isQuotaRefusal(error)) {
          giveUpAt ??= performance.now() + READ_QUOTA_WAIT_MS
          await error.turn({ signal, background, giveUpAt })
          continue
        }
        if (++failures === READ_ATTEMPTS) throw error
        const asked = Math.min(error.retryAfterMs ?? 0, READ_BACKOFF.longestMs)
        await sleep(Math.max(asked, backoffMs(READ_BACKOFF, failures)), undefined, { signal })
      }
    }
  }

  // One for each person, so that what is cached for a view outlives a request.
  const views = new Map<string, Gcp>()

  function viewOf(person: string | undefined, isRun: boolean): Gcp {
    const key = JSON.stringify([person, isRun])
    const known = views.get(key) ?? view(person, isRun)
    views.set(key, known)
    return known
  }

  function view(person: string | undefined, isRun: boolean): Gcp {
    const senderOf = (request: GoogleRequest, background?: boolean): Sender => ({
      person,
      rank: background ? 'cache' : servesCancel(request) ? 'cancel' : isRun ? 'run' : 'person',
    })
    // GKE's reads and writes share a quota. At one rank, the reads that check a write could keep taking its place.
    const writerOf = (request: GoogleRequest): Sender =>
      request.api.startsWith('container') ? { person, rank: 'person' } : senderOf(request)
    const read: Gcp['read'] = (request, readOptions = {}) =>
      retrying(
        () => once(request, senderOf(request, readOptions.background), readOptions),
        readOptions,
        isRun ? READ_QUOTA_WAIT_MS : Infinity,
      )
    return {
      read,
      kubernetes: (cluster, asked) =>
        clusters.read({ read, credentials: (project) => credentials({ project, person }) }, cluster, asked),
      async watch<Answer>(request: GoogleRequest<Answer>, watchOptions?: WatchOptions) {
        const user = await userOf({ project: projectOf(request), person })
        const background = true
        const read = (need: Need): Promise<Answer> =>
          retrying(
            async () => {
              await allowances.memo(user).take(need)
              return once(request, { person, rank: need === 'first' ? 'person' : 'watch' }, { background })
            },
            { background },
          )
        // By user, so that nobody is shown what only another's credentials may read.
        const key = `${resourcePathOf(request)} ${user} ${request.method} ${JSON.stringify(request.params)}`
        return (watches.memo(key) as Watched<Answer>).get(read, watchOptions)
      },
      async reserveRead(project, need, signal) {
        await allowances.memo(await userOf({ project, person })).take(need, signal)
      },
      write: (request, writeOptions) =>
        once(request, writerOf(request), writeOptions).finally(() => {
          if (request.api !== 'osconfig') return
          for (const key of [...watches.keys()]) if (key.startsWith(`${resourcePathOf(request)} `)) watches.delete(key)
        }),
      describe,
      identity: (project) =>
        identityOf(credentials({ project, person }), {
          source: accessToken ? 'access-token' : 'application-default',
          endpoint,
          billingProjectOf: (client) => billing.projectOf(client),
        }),
      reloadCredentials() {
        billing.forget()
        // The next call will report a failure.
        server({}).then(discardToken, () => {})
      },
      canWait: (project) => lanes.canWait(project),
      actingFor: (next, purpose) => viewOf(next, purpose === 'run'),
      onCall: (listener) => void listeners.push(listener),
    }
  }

  return viewOf(undefined, false)
}
