import { isObject, own, type Json } from '@/lib/common/json'

const ECHOED_FIELDS = ['fingerprint', 'labelFingerprint', 'resourceVersion', 'etag', 'nextPageToken']
const MADE_UP_NAME = /operation-\d[\w-]+|gke-[\w-]+-grp/

/** What Google made up and the client sent back, each with what the emulator made up in its place. */
export class Tokens {
  readonly #emulated = new Map<string, string>()

  learn(recorded: Json | undefined, emulated: Json | undefined, field: string = ''): void {
    if (typeof recorded === 'string' && typeof emulated === 'string') {
      if (ECHOED_FIELDS.includes(field)) this.#emulated.set(`${field} ${recorded}`, emulated)
      const [theirs, ours] = [recorded, emulated].map((text) => MADE_UP_NAME.exec(text)?.[0])
      if (theirs && ours) this.#emulated.set(theirs, ours)
    } else if (Array.isArray(recorded) && Array.isArray(emulated)) {
      // Sorting pairs the links of instance groups by zone.
      const ours = emulated.toSorted()
      recorded.toSorted().forEach((item, index) => this.learn(item, ours[index], field))
    } else if (isObject(recorded) && isObject(emulated)) {
      for (const [key, value] of Object.entries(recorded)) this.learn(value, own(emulated, key), key)
    }
  }

  /** The path and query to send. */
  inUrl(recorded: string): string {
    const url = new URL(recorded)
    const pageToken = this.#emulated.get(`nextPageToken ${url.searchParams.get('pageToken')}`)
    if (pageToken) url.searchParams.set('pageToken', pageToken)
    return url.pathname.replace(MADE_UP_NAME, (name) => this.#emulated.get(name) ?? name) + url.search
  }

  inBody(body: Json | undefined): unknown {
    const swap = (field: string, value: unknown): unknown =>
      (typeof value === 'string' && this.#emulated.get(`${field} ${value}`)) || value
    return body && JSON.parse(JSON.stringify(body, swap))
  }
}
