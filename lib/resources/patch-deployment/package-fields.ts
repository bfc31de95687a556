import type { JsonObject } from '@/lib/common/json'
import { listAt } from '@/lib/common/paths'
import { field } from '../model/builders'
import type { Field } from '../model/field'
import { matching } from '../model/schemas'
import { IN_PLACE } from './calls'

/** Each package manager's exclusive list, which rules out the other selections of its block. */
export const EXCLUSIVE_LISTS = {
  windowsUpdate: 'exclusivePatches',
  apt: 'exclusivePackages',
  yum: 'exclusivePackages',
  zypper: 'exclusivePatches',
} as const

type Manager = keyof typeof EXCLUSIVE_LISTS
type Placed = Pick<Field, 'path' | 'section' | 'change' | 'onlyWhen'>

const check = matching(/\S/, 'must not have an empty entry.')

function setting(manager: Manager, name: string): Placed {
  return { path: `patchConfig.${manager}.${name}`, section: manager, change: IN_PLACE }
}

function selection(manager: Manager, name: string): Placed {
  const exclusive = EXCLUSIVE_LISTS[manager]
  const holds = (spec: JsonObject): boolean => listAt(spec, `patchConfig.${manager}.${exclusive}`).length === 0
  const otherwise = `Google takes ${exclusive} only by itself. Remove either ${name} or ${exclusive}.`
  return { ...setting(manager, name), onlyWhen: { holds, otherwise } }
}

/** The block itself, what it leaves out, and its exclusive list, around the manager's own settings. */
function block(manager: Manager, name: string, items: string, settings: Field[]): Field[] {
  const path = `patchConfig.${manager}`
  return [
    field.group({
      path,
      section: manager,
      label: `${name} settings`,
      help: 'Empty: the defaults.',
      presenceMatters: true,
      change: IN_PLACE,
    }),
    ...settings,
    field.list({
      ...selection(manager, 'excludes'),
      label: `Excluded ${name} ${items}`,
      help: `These ${items} are left as they are.`,
      check,
    }),
    field.list({
      ...setting(manager, EXCLUSIVE_LISTS[manager]),
      label: `Only these ${name} ${items}`,
      help: 'Nothing else is updated. It takes the place of the other selections.',
      check,
    }),
  ]
}

export const packageFields: Field[] = [
  ...block('windowsUpdate', 'Windows', 'KBs', [
    field.choices({
      ...selection('windowsUpdate', 'classifications'),
      label: 'Classifications',
      help: 'The kinds of update to install. None chosen: all.',
      options: [
        { value: 'CRITICAL', label: 'Critical' },
        { value: 'SECURITY', label: 'Security' },
        { value: 'DEFINITION', label: 'Definitions' },
        { value: 'DRIVER', label: 'Drivers' },
        { value: 'FEATURE_PACK', label: 'Feature packs' },
        { value: 'SERVICE_PACK', label: 'Service packs' },
        { value: 'TOOL', label: 'Tools' },
        { value: 'UPDATE_ROLLUP', label: 'Update rollups' },
        { value: 'UPDATE', label: 'Other updates' },
      ],
    }),
  ]),
  field.group({
    path: 'patchConfig.goo',
    section: 'windowsUpdate',
    label: 'GooGet',
    help: "Updates Google's guest packages on Windows. It has no settings: in a file it is {}.",
    control: { type: 'toggle' },
    presenceMatters: true,
    change: IN_PLACE,
  }),
  ...block('apt', 'apt', 'packages', [
    field.choice({
      ...setting('apt', 'type'),
      label: 'Kind of upgrade',
      help: 'The apt-get command that is run.',
      options: [
        { value: 'UPGRADE', label: 'upgrade', hint: 'Never adds or removes a package' },
        { value: 'DIST', label: 'dist-upgrade', hint: 'Also installs new kernels' },
      ],
      alsoAccepts: ['TYPE_UNSPECIFIED'],
      serverDefault: 'UPGRADE',
    }),
  ]),
  ...block('yum', 'yum', 'packages', [
    field.toggle({
      ...selection('yum', 'security'),
      label: 'Security updates only',
      help: 'Adds --security. Not every platform supports it.',
    }),
    field.toggle({
      ...selection('yum', 'minimal'),
      label: 'Minimal updates',
      help: 'Runs update-minimal: the lowest version with each fix.',
    }),
  ]),
  ...block('zypper', 'zypper', 'patches', [
    field.list({
      ...selection('zypper', 'categories'),
      label: 'Categories',
      help: 'Such as security, recommended or feature. Empty: all.',
      check,
    }),
    field.list({
      ...selection('zypper', 'severities'),
      label: 'Severities',
      help: 'Such as critical, important, moderate or low. Empty: all.',
      check,
    }),
    field.toggle({
      ...selection('zypper', 'withOptional'),
      label: 'Optional patches too',
      help: 'Adds --with-optional.',
    }),
    field.toggle({ ...selection('zypper', 'withUpdate'), label: 'Package updates too', help: 'Adds --with-update.' }),
  ]),
]
