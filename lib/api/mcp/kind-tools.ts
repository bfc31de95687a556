import { z } from 'zod'
import { containsWords, wordsOf } from '@/lib/common/search'
import type { Field } from '@/lib/resources/model/field'
import { howItChanges } from '@/lib/resources/model/how-it-changes'
import type { Kind } from '@/lib/resources/model/kind'
import { settingsOf } from '@/lib/resources/model/shapes'
import { kindNamed, KINDS } from '@/lib/resources/registry'
import { pageByOffset } from '@/lib/services/paging'
import { suggest } from '@/lib/services/resources'
import { paging, shortText, tool } from './tool'

const kind = z.enum(KINDS.map(({ name }) => name))

function matching<Item>(items: Item[], q: string | undefined, textOf: (item: Item) => string): Item[] {
  const words = wordsOf(q ?? '')
  return items.filter((item) => containsWords(textOf(item).toLowerCase(), words))
}

function described({ path, help, control, required, serverDefault, suggest }: Field): object {
  return {
    path,
    help: help || undefined,
    type: control.type === 'hidden' ? undefined : control.type,
    values: 'options' in control ? control.options.map(({ value }) => value).filter(Boolean) : undefined,
    ...(control.type === 'number' && { min: control.min, max: control.max }),
    required,
    default: serverDefault,
    hasSuggestions: suggest ? true : undefined,
    columns: 'columns' in control ? control.columns?.map(described) : undefined,
  }
}

/** Those that the form shows come first: they are what most changes need. */
function fieldsOf(kind: Kind): Field[] {
  const others = settingsOf(kind).filter(({ derived }) => derived)
  return [...kind.fields, ...others].filter(({ bygone }) => !bygone)
}

function introductionOf({ about, identity, starter, actions = {} }: Kind): object {
  const { scope, parent, name } = identity
  const inputs = Object.entries(actions).map(([type, { input }]) => {
    const { properties, required } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' })
    return { type, properties, required }
  })
  return {
    about,
    manifestKeys: {
      project: "The project's id.",
      ...(scope !== 'project' && { location: scope === 'location' ? 'A zone or a region.' : `A ${scope}.` }),
      ...(parent && { [parent.key]: `The name of its ${parent.kind}.` }),
      name: `A name ${name.description}.`,
    },
    starterSpec: starter,
    actions: inputs,
  }
}

export const kindTools = [
  tool({
    name: 'describe_kind',
    title: "Look up a kind's fields",
    description:
      "Lists the fields of a kind's `spec`: their paths, meaning, values, and whether a change is made in place, " +
      'restarts nodes or replaces the resource. A cluster has hundreds, so search with `q`. ' +
      "Without `q`, the first page also has the manifest's own keys and the kind's actions.",
    input: z.strictObject({
      kind,
      q: shortText.optional().describe('Words that must all occur in the path, label or help.'),
      ...paging,
    }),
    handle: (_caller, { kind: name, q, ...asked }) => {
      const kind = kindNamed(name)
      const fields = matching(fieldsOf(kind), q, ({ path, label, help }) => `${path} ${label} ${help}`)
      const { items, nextPageToken } = pageByOffset(fields, asked)
      return {
        ...(!q && !asked.pageToken && introductionOf(kind)),
        items: items.map((field) => ({ ...described(field), change: howItChanges(kind, field).join('; ') })),
        total: fields.length,
        nextPageToken,
      }
    },
  }),
  tool({
    name: 'suggest_values',
    title: 'List the values on offer',
    description:
      'Lists what Google offers in a place for a field that `hasSuggestions`, such as node types, machine types or versions.',
    input: z.strictObject({
      kind,
      path: shortText.describe("A field's path, or /location for the zones or regions."),
      project: shortText,
      location: shortText.optional(),
      parent: shortText.optional().describe("For a node pool, its cluster's name."),
      q: shortText.optional().describe('Words that must all occur in the value.'),
      ...paging,
    }),
    handle: async ({ runtime, actor }, { kind, path, project, location, parent, q, ...asked }) => {
      const options = await suggest(runtime, actor, { kind, path, place: { project, location, parent } })
      return pageByOffset(
        matching(options, q, ({ value }) => value),
        asked,
      )
    },
  }),
]
