import type { JsonObject } from '@/lib/common/json'
import { objectAt } from '@/lib/common/paths'
import { field } from '../model/builders'
import type { Alternatives, Field } from '../model/field'
import { matching, numberSchema, parsing, Refusal } from '../model/schemas'
import { IN_PLACE } from './calls'

interface Script {
  path: string
  /** Like "Linux pre-patch script". */
  label: string
  section: string
  isWindows: boolean
}

const SCRIPTS: Script[] = ['pre', 'post'].flatMap((step) =>
  ['Linux', 'Windows'].map((system) => ({
    path: `patchConfig.${step}Step.${system.toLowerCase()}ExecStepConfig`,
    label: `${system} ${step}-patch script`,
    section: `${step}Step`,
    isWindows: system === 'Windows',
  })),
)

/** Generations run to 16 digits and more, so one that arrives as a number may already have lost its last ones. */
function parseGeneration(input: unknown): string | Refusal {
  const text = Number.isSafeInteger(input) ? String(input) : input
  const isGeneration = typeof text === 'string' && /^[1-9]\d{0,18}$/.test(text) && BigInt(text) < 2n ** 63n
  return isGeneration ? text : new Refusal('must be a positive whole number; put a long one in quotes.')
}

function fieldsOf({ path, label, section, isWindows }: Script): Field[] {
  const common = { section, change: IN_PLACE }
  const shownWhen = (spec: JsonObject): boolean => objectAt(spec, path) !== undefined
  const example = isWindows ? 'C:\\scripts\\drain.ps1' : '/opt/scripts/drain.sh'
  return [
    field.group({
      path,
      label,
      help: `Runs on every ${isWindows ? 'Windows' : 'Linux'} VM that is patched.`,
      control: { type: 'toggle' },
      presenceMatters: true,
      ...common,
    }),
    field.text({
      path: `${path}.localPath`,
      label: `${label}: path`,
      help: 'An absolute path on the VM.',
      placeholder: example,
      shownWhen,
      check: matching(isWindows ? /^([a-z]:)?[\\/]/i : /^\//, `must be absolute, like ${example}.`),
      ...common,
    }),
    field.group({
      path: `${path}.gcsObject`,
      label: `${label}: Cloud Storage object`,
      help: 'One version of an object.',
      shownWhen,
      ...common,
    }),
    field.text({
      path: `${path}.gcsObject.bucket`,
      label: `${label}: bucket`,
      help: "The VM's service account must be able to read it.",
      check: matching(/^[^/]*$/, "must be the bucket's name alone, without gs:// or a path."),
      required: true,
      ...common,
    }),
    field.text({
      path: `${path}.gcsObject.object`,
      label: `${label}: object`,
      help: "The script's name in the bucket.",
      required: true,
      ...common,
    }),
    field.text({
      path: `${path}.gcsObject.generationNumber`,
      label: `${label}: generation`,
      help: 'Pins the version that runs. "gcloud storage objects describe" shows it.',
      schema: parsing(parseGeneration),
      required: true,
      ...common,
    }),
    field.choice({
      path: `${path}.interpreter`,
      label: `${label}: interpreter`,
      help: isWindows ? 'Windows needs one.' : 'With none, the file is executed and needs a #! line.',
      options: [
        ...(isWindows ? [] : [{ value: 'NONE', label: 'None' }]),
        { value: 'SHELL', label: isWindows ? 'cmd' : '/bin/sh' },
        { value: 'POWERSHELL', label: 'PowerShell' },
      ],
      ...(isWindows ? { required: true } : { serverDefault: 'NONE', alsoAccepts: ['INTERPRETER_UNSPECIFIED'] }),
      shownWhen,
      ...common,
    }),
    field.list({
      path: `${path}.allowedSuccessCodes`,
      label: `${label}: exit codes`,
      help: 'The exit codes that mean success. Empty: only 0.',
      item: numberSchema({ whole: true, min: -(2 ** 31) }),
      serverDefault: [0],
      // Google drops an empty list, and then assumes 0.
      canonical: (codes) => (Array.isArray(codes) ? [...new Set(codes.length > 0 ? codes : [0])] : codes),
      shownWhen,
      ...common,
    }),
  ]
}

export const scriptFields: Field[] = SCRIPTS.flatMap(fieldsOf)

export const scriptAlternatives: Alternatives[] = SCRIPTS.map(({ path, label, section }) => ({
  label: `${label}: source`,
  section,
  required: true,
  options: [
    { path: `${path}.localPath`, label: 'A file on the VM' },
    { path: `${path}.gcsObject`, label: 'Cloud Storage', seed: {} },
  ],
}))
