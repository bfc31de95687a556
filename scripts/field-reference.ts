import { listed } from '@/lib/common/words'
import type { ChangeRule, Control, Field } from '@/lib/resources/model/field'
import type { Kind } from '@/lib/resources/model/kind'
import { makeRef } from '@/lib/resources/model/ref'
import { terraformName, terraformType } from '@/lib/terraform'

const DISRUPTION_WORDS = {
  none: '',
  'control-plane': '; restarts the control plane',
  'restarts-nodes': '; restarts nodes',
  destroys: '; destroys',
}

const code = (text: string): string => `\`${text}\``
const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('<', '&lt;')

function changeInWords(rule: Field['change']): string {
  if (typeof rule === 'function') return 'Depends on the resource'
  const words: Record<ChangeRule['by'], string> = {
    call: `In place${DISRUPTION_WORDS[(rule.by === 'call' && rule.disruption) || 'none']}`,
    replace: 'Replaces',
    never: 'Never',
    creation: 'At creation only',
    children: 'Through what it holds',
  }
  return words[rule.by]
}

function valuesInWords(control: Control): string {
  if (control.type === 'choice' || control.type === 'choices') {
    const values = control.options.filter(({ value }) => value).map(({ value }) => code(value))
    return `${control.type === 'choices' ? 'Any' : 'One'} of ${listed(values, control.type === 'choices' ? 'and' : 'or', 40)}.`
  }
  if (control.type !== 'number' || control.min === undefined) return ''
  return control.max === undefined ? `${control.min} or more.` : `${control.min} to ${control.max}.`
}

function rowsOf(kind: Kind, field: Field, list?: string): string[] {
  const path = list ? `${list}[].${field.path}` : field.path
  const meaning = [
    field.help,
    valuesInWords(field.control),
    field.required ? 'Required.' : '',
    field.serverDefault === undefined
      ? ''
      : `Default ${code(JSON.stringify(field.serverDefault).replace(/^"(.+)"$/, '$1'))}.`,
  ]
  const inTerraform = terraformName(kind.name, path.replaceAll('[]', ''))
  const cells = [
    code(path),
    meaning.filter(Boolean).join(' '),
    list ? '' : changeInWords(field.change),
    inTerraform ? code(inTerraform) : '',
  ]
  const columns = field.control.type === 'rows' ? field.control.columns : []
  return [`| ${cells.map(cell).join(' | ')} |`, ...columns.flatMap((column) => rowsOf(kind, column, path))]
}

/** A kind's reference page, from its declarations. */
export function fieldReference(kind: Kind): string {
  const id = makeRef(
    kind,
    {
      project: 'PROJECT',
      location: kind.identity.scope.toUpperCase(),
      parent: kind.identity.parent?.key.toUpperCase(),
    },
    'NAME',
  ).id
  const timeouts = Object.entries(kind.timeoutsMs).map(([phase, ms]) => `${phase} ${ms / 60_000} minutes`)
  const sections = Object.entries(kind.sections).flatMap(([key, { label }], index) => {
    const fields = kind.fields.filter(({ section }) => (section ? section === key : index === 0))
    const table = [
      '| Field | Meaning | A change | Terraform |',
      '| --- | --- | --- | --- |',
      ...fields.flatMap((field) => rowsOf(kind, field)),
    ]
    return fields.length > 0 ? [`## ${label}`, table.join('\n')] : []
  })
  return [
    "<!-- Written by `npm run generate` from the kind's declarations. -->",
    `# ${kind.name} fields`,
    kind.about,
    [
      `- Id: ${code(id)}. A name ${kind.identity.name.description}.`,
      `- Default timeouts: ${timeouts.join(', ')}.`,
      `- Terraform: ${code(terraformType(kind.name) ?? 'none')}.`,
      `- Any other field of Google's ${code(kind.googleType)} is sent on create and compared. See [manifests](../manifests.md).`,
    ].join('\n'),
    ...sections,
  ]
    .join('\n\n')
    .concat('\n')
}
