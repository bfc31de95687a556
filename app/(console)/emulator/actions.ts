'use server'

import { refresh } from 'next/cache'
import type { FaultRequest } from '@/emulator/control/schemas'
import type { Outcome } from '@/lib/common/outcome'
import { arrangeFault, clearFaults, editAsColleague, setLatency } from '@/lib/services/emulator'
import { attempt } from '../../_lib/attempt'
import { requireSession } from '../../_lib/session'

export async function arrangeFaultAction(fault: FaultRequest): Promise<Outcome<void>> {
  const { runtime, actor } = await requireSession()
  return attempt(arrangeFault(runtime, actor, fault).then(refresh))
}

export async function clearFaultsAction(ids: string[]): Promise<Outcome<void>> {
  const { runtime, actor } = await requireSession()
  return attempt(clearFaults(runtime, actor, ids).then(refresh))
}

export async function setLatencyAction(ms: number): Promise<Outcome<void>> {
  const { runtime, actor } = await requireSession()
  return attempt(setLatency(runtime, actor, ms).then(refresh))
}

export async function editAsColleagueAction(id: string): Promise<Outcome<string>> {
  const { runtime, actor } = await requireSession()
  return attempt(
    editAsColleague(runtime, actor, id).then(
      ({ method, path, body }) => `${method} ${path}\n${JSON.stringify(body ?? {}, null, 2)}`,
    ),
  )
}
