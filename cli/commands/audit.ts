import type { AuditCheck } from '@/lib/common/governance'
import { counted } from '@/lib/common/words'
import { requestJson } from '../client/api'
import { lines, printable, printJson } from '../output/terminal'

export interface VerifyFlags {
  hash?: string
  json?: boolean
}

export async function verifyAudit({ hash, json }: VerifyFlags): Promise<void> {
  const check = await requestJson<AuditCheck>('GET', '/audit/verify', { query: { hash } })
  const report = check.intact
    ? [
        `The audit is intact: ${counted(check.entries, 'entry', 'entries')}.`,
        ...(check.head ? [`Its head is ${check.head}. Keep that elsewhere, and give it as --hash next time.`] : []),
      ]
    : [`The audit is broken. ${check.message}`]
  if (json) printJson(check)
  else process.stdout.write(lines(report.map((line) => printable(line))))
  if (!check.intact) process.exitCode = 1
}
