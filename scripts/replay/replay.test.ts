import { describe, expect, it } from 'vitest'
import { compare } from './compare'
import { judge } from './judge'
import { readRecording } from './recording'
import { replay } from './replay'

const NETWORK = 'https://compute.googleapis.com/compute/v1/projects/${projectId}/global/networks/default'
const LOG = `GET ${NETWORK}
Accept: application/json

200 OK
Server: ESF

{ "name": "default", "autoCreateSubnetworks": false }

---

POST https://pubsub.googleapis.com/v1/projects/p1/topics

{ "name": "news" }

200 OK

---

DELETE ${NETWORK}-2

200 OK
`

describe('replaying a recording', () => {
  it('reads a log whatever its line ends, and names a call that is cut short', () => {
    expect(readRecording(LOG).map(({ body }) => body)).toEqual([undefined, { name: 'news' }, undefined])
    expect(readRecording(LOG.replaceAll('\n', '\r\n'))).toEqual(readRecording(LOG))
    expect(() => readRecording(`${LOG}---\nGET ${NETWORK}\n`)).toThrow('Call 4')
  })

  it('finds other values and statuses, and counts what is not emulated', async () => {
    const { replayed, skipped, findings } = await replay(readRecording(LOG))
    expect({ replayed, skipped }).toEqual({ replayed: 2, skipped: ['pubsub topics'] })
    expect(findings.filter(({ google }) => google !== undefined)).toEqual([
      { call: 1, subject: 'compute networks', path: 'autoCreateSubnetworks', google: false, emulator: true },
      { call: 3, subject: 'compute networks', path: '(status)', google: 200, emulator: 404 },
    ])
  })

  it("compares ids and addresses by type, but not a range's length", () => {
    const { differences } = compare(
      { id: '1', targetId: '2', pods: '10.0.0.0/14', services: '10.4.0.0/20' },
      { id: '3', targetId: 4, pods: '10.8.0.0/14', services: '10.4.0.0/22' },
    )
    expect(differences.map(({ path }) => path)).toEqual(['targetId', 'services'])
  })

  it('fails on a difference that is not listed, and on a listed one that is gone', () => {
    const found = new Map([['a.log', [{ call: 1, subject: 'disks', path: 'type', google: 'ssd', emulator: 'hdd' }]]])
    const entry = { reason: 'A test.', recordings: ['a.log'], subject: 'disks' }
    expect(judge(found, [{ ...entry, changed: { type: /hdd/ } }])).toEqual([])
    expect(judge(found, [{ ...entry, missing: ['type'] }])).toEqual([
      expect.stringContaining('type is "ssd" at Google, "hdd" in the emulator'),
      expect.stringContaining('type no longer differs'),
    ])
  })
})
