import type { KnownDifference } from './known-differences'
import type { Finding } from './replay'

/** One field of one entry, in one recording. */
interface Allowance {
  entry: KnownDifference
  recording: string
  field: string
  fits(finding: Finding): boolean
}

function allowancesOf(entry: KnownDifference): Allowance[] {
  const { missing = [], extra = [], changed = {} } = entry
  const fields: Pick<Allowance, 'field' | 'fits'>[] = [
    ...missing.map((field) => ({ field, fits: ({ emulator }: Finding) => emulator === undefined })),
    ...extra.map((field) => ({ field, fits: ({ google }: Finding) => google === undefined })),
    ...Object.entries(changed).map(([field, value]) => ({
      field,
      fits: ({ google, emulator }: Finding) =>
        google !== undefined && emulator !== undefined && value.test(JSON.stringify(emulator)),
    })),
  ]
  return entry.recordings.flatMap((recording) => fields.map((field) => ({ entry, recording, ...field })))
}

function allows({ entry, field, fits }: Allowance, finding: Finding): boolean {
  if (entry.subject !== finding.subject || entry.calls?.includes(finding.call) === false) return false
  const pattern = new RegExp(`^${field.replace(/[.[\]()]/g, '\\$&').replaceAll('*', '[^.]*')}$`)
  // A cluster is the same in a list as on its own.
  return pattern.test(finding.path.replace(/^clusters\[\]\./, '')) && fits(finding)
}

/** Names each difference that the table doesn't list, and each listed one that didn't occur. */
export function judge(findingsByRecording: Map<string, Finding[]>, table: KnownDifference[]): string[] {
  const allowances = table.flatMap(allowancesOf)
  const unused = new Set(allowances)
  const faults: string[] = []
  for (const [recording, findings] of findingsByRecording) {
    for (const finding of findings) {
      const allowance = allowances.find((other) => other.recording === recording && allows(other, finding))
      const { call, subject, path, google, emulator } = finding
      const [theirs, ours] = [google, emulator].map((value) =>
        value === undefined ? 'nothing' : JSON.stringify(value),
      )
      if (allowance) unused.delete(allowance)
      else
        faults.push(`${recording}, call ${call} (${subject}): ${path} is ${theirs} at Google, ${ours} in the emulator`)
    }
  }
  const stale = [...unused].map(({ recording, entry, field }) =>
    findingsByRecording.has(recording)
      ? `${recording} (${entry.subject}): ${field} no longer differs as known-differences.ts says`
      : `${recording} is in known-differences.ts, but was not replayed`,
  )
  return [...faults, ...new Set(stale)]
}
