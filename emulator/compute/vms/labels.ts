import { z } from 'zod'
import { fingerprintOf } from '../../core/ids'
import { defineAction } from '../changes'
import type { Disk, Instance } from '../collections'
import { labels } from '../fields'
import { checkResource, conditionNotMet } from '../refusals'
import type { ComputePart } from '../routing'
import type { Collection } from '../store'

const request = z.strictObject({ labels: labels.optional(), labelFingerprint: z.string().optional() })

export function labelFingerprintOf(map: Record<string, string> = {}): string {
  return fingerprintOf(Object.entries(map).sort())
}

function requireCurrent(item: Disk | Instance, sent: string | undefined): void {
  // gcloud sends the URL-safe alphabet.
  if (Buffer.from(sent ?? '', 'base64').toString('base64') !== item.labelFingerprint) {
    throw conditionNotMet('Labels fingerprint either invalid or resource labels have changed')
  }
}

export function defineSetLabels(collection: Collection<Disk | Instance>): ComputePart {
  return defineAction(collection, {
    verb: 'setLabels',
    usualMs: 1000,
    accept: (call, item) => {
      const body = checkResource(request, call.body)
      requireCurrent(item, body.labelFingerprint)
      return body
    },
    finish: (_context, item, body) => {
      requireCurrent(item, body.labelFingerprint)
      item.labels = body.labels
      item.labelFingerprint = labelFingerprintOf(body.labels)
    },
  })
}
