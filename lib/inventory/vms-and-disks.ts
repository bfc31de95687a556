import { z } from 'zod'
import { containsWords, wordsOf } from '@/lib/common/search'
import type { Site } from './site'

export const vmOrDisk = z.object({
  id: z.string(),
  type: z.enum(['vm', 'disk']),
  project: z.string(),
  location: z.string(),
  name: z.string(),
  status: z.string().optional().describe("A VM's, in Google's own word."),
  machineType: z.string().optional(),
  labels: z.record(z.string(), z.string()).optional().describe("A VM's."),
  sizeGb: z.number().optional(),
})
export type VmOrDisk = z.infer<typeof vmOrDisk>

interface Entry {
  item: VmOrDisk
  /** What a search looks through, in lower case. */
  text: string
}

const ENTRIES = new WeakMap<Site, Entry[]>()

function entryOf(item: VmOrDisk): Entry {
  const { name, project, location, machineType, labels = {} } = item
  const pairs = Object.entries(labels).map((label) => label.join('='))
  return { item, text: [name, project, location, machineType, ...pairs].join(' ').toLowerCase() }
}

function entriesOf(site: Site): Entry[] {
  const known = ENTRIES.get(site)
  if (known) return known
  const { project } = site
  const vms = site.vms.map(({ id, location = '', name, status, machineType, labels }) =>
    entryOf({
      id,
      type: 'vm',
      project,
      location,
      name,
      status: status ?? undefined,
      machineType,
      labels: labels ?? undefined,
    }),
  )
  const disks = site.disks.map(({ id, location, name, sizeGb }) =>
    entryOf({ id, type: 'disk', project, location, name, sizeGb }),
  )
  const entries = [...vms, ...disks].sort(
    ({ item: a }, { item: b }) => Number(a.name > b.name) - Number(a.name < b.name),
  )
  ENTRIES.set(site, entries)
  return entries
}

export function vmOrDiskAt(site: Site, id: string): VmOrDisk | undefined {
  return entriesOf(site).find(({ item }) => item.id === id)?.item
}

/** Those of the very name first, then those whose names start so, then the rest; each by project and name. */
export function findVmsAndDisks(sites: readonly Site[], q: string, type?: VmOrDisk['type']): VmOrDisk[] {
  const words = wordsOf(q)
  const [first = ''] = words
  const ranks: [VmOrDisk[], VmOrDisk[], VmOrDisk[]] = [[], [], []]
  for (const site of sites) {
    for (const { item, text } of entriesOf(site)) {
      if (item.type !== (type ?? item.type) || !containsWords(text, words)) continue
      ranks[item.name === first ? 0 : item.name.startsWith(first) ? 1 : 2].push(item)
    }
  }
  return ranks.flat()
}
