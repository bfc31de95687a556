import { APIS } from '@/emulator/apis'
import { findRoute } from '@/emulator/core/dispatch'
import type { Json } from '@/lib/common/json'
import { textAt } from '@/lib/common/paths'
import { ManualClock, TestEmulator } from '@/test/support/emulator'
import { compare, type Difference } from './compare'
import { fillPlaceholders } from './placeholders'
import { arrangeFirewall, creationsBefore, withLabelBodies } from './presupposed'
import type { Exchange } from './recording'
import { Tokens } from './tokens'

const OPERATION_MS = 10_000
/** Before every recording, so that the schedules and exclusions in them are still to come. */
const START = '2023-01-01T00:00:00Z'

export interface Finding extends Difference {
  /** Counted from 1. */
  call: number
  /** What was answered, such as `container clusters` or `compute operations`. */
  subject: string
}

export interface Replay {
  replayed: number
  /** The subject of each call that was skipped. */
  skipped: string[]
  equalValues: number
  findings: Finding[]
}

function operationIn({ answer }: Exchange): string | undefined {
  return textAt(answer, 'operationType') && textAt(answer, 'name')
}

function subjectOf(exchange: Exchange): string {
  const { host, pathname } = new URL(exchange.url)
  // After the project, collections and names take turns.
  const path = pathname.replace(/^.*?\/projects\/[^/]+\/(global\/|aggregated\/)?/, '')
  const collection = path.split('/').findLast((_segment, position) => position % 2 === 0)
  return `${host.split('.')[0]} ${operationIn(exchange) ? 'operations' : collection}`
}

function isServed({ method, url }: Exchange): boolean {
  const { host, pathname } = new URL(url)
  const apis = APIS.filter(({ service }) => service === host)
  return findRoute(apis, method, pathname) !== undefined
}

/** Sends a recording's calls to a new emulator, whose clock moves only where the recording shows an operation's end. */
export async function replay(recorded: Exchange[]): Promise<Replay> {
  const exchanges = withLabelBodies(fillPlaceholders(recorded))
  const clock = new ManualClock(START)
  const emulator = await TestEmulator.start({ clock, operationMs: OPERATION_MS })
  const tokens = new Tokens()
  const skippedOperations = new Map<string | undefined, string>()
  const result: Replay = { replayed: 0, skipped: [], equalValues: 0, findings: [] }
  try {
    for (const { url, body } of exchanges.slice(0, 1).flatMap(creationsBefore)) {
      const created = await emulator.raw('POST', url, body)
      if (created.status !== 200) throw new Error(`Setting up ${url} failed: ${JSON.stringify(created.body)}`)
      clock.advance(OPERATION_MS)
    }
    for (const [index, exchange] of exchanges.entries()) {
      const { method, url, body, status, answer } = exchange
      const operation = operationIn(exchange)
      if (!isServed(exchange) || skippedOperations.has(operation)) {
        const subject = skippedOperations.get(operation) ?? subjectOf({ ...exchange, answer: undefined })
        if (operation) skippedOperations.set(operation, subject)
        result.skipped.push(subject)
        continue
      }
      const isPoll = url.includes('/operations/')
      const later = exchanges.slice(index + 1)
      await arrangeFirewall(emulator, exchange, later)
      if (isPoll && textAt(answer, 'status') === 'DONE') clock.advance(OPERATION_MS)

      const emulated: { status: number; body: Json } = await emulator.raw(
        method,
        tokens.inUrl(url),
        tokens.inBody(body),
      )
      // Nobody waited for this one, so the recording doesn't say when it ended.
      if (operation && !later.some((other) => operationIn(other) === operation)) clock.advance(OPERATION_MS)

      tokens.learn(answer, emulated.body)
      const { equalValues, differences } = compare({ '(status)': status }, { '(status)': emulated.status })
      const fields = answer && differences.length === 0 ? compare(answer, emulated.body) : undefined
      result.replayed++
      result.equalValues += equalValues + (fields?.equalValues ?? 0)
      for (const difference of fields?.differences ?? differences)
        result.findings.push({ ...difference, call: index + 1, subject: subjectOf(exchange) })
    }
    return result
  } finally {
    await emulator.close()
  }
}
