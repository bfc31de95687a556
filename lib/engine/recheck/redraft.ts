import type { Gcp } from '@/lib/gcp'
import { cloudReader } from '../cloud-reader'
import { Remarks } from '../plan/diagnostics'
import { draftChange, type Draft } from '../plan/draft'
import { readLive } from '../plan/look-up'
import { PeerBook, Session } from '../plan/session'
import type { Intent, PlanBody } from '../planned'

const books = new WeakMap<PlanBody, PeerBook>()

function plannedPeers(plan: PlanBody): PeerBook {
  const known = books.get(plan)
  if (known) return known
  const peers = new PeerBook()
  for (const { ref } of plan.intents) peers.request(ref.id)
  for (const { ref, action, live, target } of plan.changes)
    if (action !== 'run') peers.add({ ref, action, live, target })
  books.set(plan, peers)
  return peers
}

/** A fresh view of the cloud, in which the rest of the plan is as it was planned. */
export function sessionWithin(gcp: Gcp, plan: PlanBody): Session {
  return new Session(cloudReader(gcp), new Date(plan.asOf ?? Date.now()), plan.generated, plannedPeers(plan))
}

export async function redraft(session: Session, intent: Intent): Promise<Draft> {
  return draftChange(
    session,
    intent,
    { live: await readLive(session.cloud, intent.ref), isPlaced: true },
    new Remarks(),
  )
}
