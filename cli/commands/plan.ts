import { AppError } from '@/lib/common/errors'
import type { Plan, PlanRequest } from '@/lib/common/plan'
import { routes } from '@/lib/common/routes'
import { pageUrl, requestJson } from '../client/api'
import { readInputFiles } from '../input/files'
import { formatPlan } from '../output/plan'
import { colours, lines, printable, printJson } from '../output/terminal'

export interface InputFlags {
  file?: string[]
  var?: Record<string, string>
  project?: string
  region?: string
  zone?: string
}

export interface PlanFlags extends InputFlags {
  json?: boolean
  detailedExitcode?: boolean
}

const EXIT_WITH_CHANGES = 2

export async function plan(flags: PlanFlags): Promise<void> {
  const made = await planFiles(flags)
  if (flags.json) printJson(made)
  else process.stdout.write(formatPlan(made, colours(process.stdout)) + (hasChanges(made) ? nextSteps(made) : ''))
  if (flags.detailedExitcode && hasChanges(made)) process.exitCode = EXIT_WITH_CHANGES
}

export async function planFiles({ file, var: variables, project, region, zone }: InputFlags): Promise<Plan> {
  if (!file) throw new AppError('invalid', 'Name the files or folders with -f, or use -f - for standard input.')
  const body: PlanRequest = { files: await readInputFiles(file), variables, defaults: { project, region, zone } }
  return requestJson<Plan>('POST', '/plans', { body })
}

export function hasChanges({ changes }: Plan): boolean {
  return changes.some(({ action }) => action !== 'none')
}

function nextSteps({ id }: Plan): string {
  return lines(['', printable(`Review:  ${pageUrl(routes.plan(id))}`), printable(`Apply:   plumbline apply ${id}`)])
}
