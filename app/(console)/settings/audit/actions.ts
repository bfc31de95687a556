'use server'

import type { AuditCheck } from '@/lib/common/governance'
import type { Outcome } from '@/lib/common/outcome'
import { verifyAudit } from '@/lib/services/audit'
import { attempt } from '../../../_lib/attempt'
import { requireSession } from '../../../_lib/session'

export async function verifyAuditAction(): Promise<Outcome<AuditCheck>> {
  const { runtime, actor } = await requireSession()
  return attempt(verifyAudit(runtime, actor))
}
