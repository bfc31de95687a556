import { setTimeout as sleep } from 'node:timers/promises'
import type { GoogleRequest, HttpCall } from '@/lib/common/google'
import { backoffMs } from './backoff'
import { describe } from './clients'
import { applicationDefault, fixedToken, type Credentials } from './credentials'
import { isGoogleError, isPassing, type Failure } from './errors'
import { exchange } from './exchange'
import { Lanes } from './lanes'
import { projectOf } from './requests'

export interface GcpOptions {
  /** One origin for all of Google's APIs. */
  endpoint?: string
  /** In place of Application Default Credentials. */
  accessToken?: string
  billingProject?: string
  /** Chooses other credentials for some calls, given the server's own. */
  chooseCredentials?: (server: Credentials) => Credentials
  requestTimeoutMs?: number
}

export interface ReadOptions {
  signal?: AbortSignal
  /** `false`: the caller does its own waiting. */
  retry?: boolean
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
  /** Sends once, never again. Only a run may call this. */
  write<Answer>(request: GoogleRequest<Answer>, options: WriteOptions): Promise<Answer>
  describe(request: GoogleRequest): Promise<HttpCall>
  /** Whether a Compute `wait` would start at once. */
  canWait(project: string): boolean
  /** The same connection and limits, with credentials chosen for this person. */
  actingFor(person: string): Gcp
  onCall(listener: (call: CallRecord) => void): void
}

const READ_ATTEMPTS = 6
const READ_BACKOFF = { firstMs: 150, longestMs: 2_000 }
const WAIT_TIMEOUT_MS = 150_000

function headerText(text: string): string {
  return text.replace(/[^ -~]+/g, (run) => Buffer.from(run).toString('hex').replace(/../g, '%$&'))
}

export function createGcp(options: GcpOptions): Gcp {
  const { endpoint, accessToken, billingProject, requestTimeoutMs = 60_000 } = options
  const server = accessToken ? fixedToken(accessToken) : applicationDefault()
  const credentials = options.chooseCredentials?.(server) ?? server
  const lanes = new Lanes()
  const listeners: ((call: CallRecord) => void)[] = []

  function once<Answer>(
    request: GoogleRequest<Answer>,
    person: string | undefined,
    { signal, reason, beforeSend }: Partial<WriteOptions>,
  ): Promise<Answer> {
    const caller = { project: projectOf(request), person }
    const isWait = request.method.endsWith('Operations.wait')
    const timeoutMs = isWait ? WAIT_TIMEOUT_MS : requestTimeoutMs
    const headers = {
      ...(billingProject && { 'x-goog-user-project': billingProject }),
      ...(reason && { 'x-goog-request-reason': headerText(reason) }),
    }
    return lanes.run(isWait ? 'waits' : 'calls', caller.project, async () => {
      const start = performance.now()
      const record = (outcome: CallRecord['outcome']): void =>
        listeners.forEach((listener) => listener({ request, outcome, seconds: (performance.now() - start) / 1000 }))
      try {
        const answer = await exchange(request, {
          credentials,
          caller,
          endpoint,
          headers,
          timeoutMs,
          signal,
          beforeSend,
        })
        record('ok')
        return answer
      } catch (error) {
        if (isGoogleError(error)) record(error.failure)
        throw error
      }
    })
  }

  // One for each person, so that what is cached for a view outlives a request.
  const views = new Map<string, Gcp>()

  function view(person?: string): Gcp {
    return {
      async read(request, { signal, retry = true } = {}) {
        const giveUpAt = performance.now() + requestTimeoutMs
        for (let attempt = 1; ; attempt++) {
          try {
            return await once(request, person, { signal })
          } catch (error) {
            if (!retry || !isPassing(error) || attempt === READ_ATTEMPTS || performance.now() > giveUpAt) throw error
            const asked = Math.min(error.retryAfterMs ?? 0, READ_BACKOFF.longestMs)
            await sleep(Math.max(asked, backoffMs(READ_BACKOFF, attempt)), undefined, { signal })
          }
        }
      },
      write: (request, writeOptions) => once(request, person, writeOptions),
      describe,
      canWait: (project) => lanes.hasRoom('waits', project),
      actingFor(next) {
        const known = views.get(next) ?? view(next)
        views.set(next, known)
        return known
      },
      onCall: (listener) => void listeners.push(listener),
    }
  }

  return view()
}
