import type { JsonObject } from '@/lib/common/json'
import { field } from '../model/builders'
import type { Alternatives, Field } from '../model/field'
import { IN_PLACE } from './calls'
import { describeDuration } from './describe'

const common = { section: 'rollout', change: IN_PLACE }
const hasRollout = (spec: JsonObject): boolean => spec.rollout != null
const BUDGET_HELP = 'How many VMs of one zone may be down at once.'
const SECONDS = /^\d{1,9}(\.\d{1,9})?s$/
const UNIT_SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1, '': 1 }

function checkDuration(text: string): string | undefined {
  if (SECONDS.test(text)) return undefined
  const parts = /^(\d{1,6}[hms])*\d{0,6}$/.test(text) ? [...text.matchAll(/(\d+)([hms]?)/g)] : []
  const meant = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 1), 0)
  return `must be in seconds with an "s", ${meant ? `so write "${meant}s"` : 'like "3600s"'}.`
}

export const rolloutFields: Field[] = [
  field.group({
    path: 'rollout',
    label: 'Gradual rollout',
    help: 'Google has no default limit: without a rollout, every VM is patched at the same time.',
    control: { type: 'custom', name: 'rollout-switch' },
    ...common,
  }),
  field.choice({
    path: 'rollout.mode',
    label: 'Order',
    help: 'Zone by zone starts with the smallest zone of the smallest region, and stops if failures use up a budget.',
    options: [
      { value: 'ZONE_BY_ZONE', label: 'Zone by zone', hint: 'A bad patch reaches one zone' },
      { value: 'CONCURRENT_ZONES', label: 'All zones together', hint: 'Ends sooner' },
    ],
    required: true,
    shownWhen: hasRollout,
    ...common,
  }),
  field.group({
    path: 'rollout.disruptionBudget',
    label: 'Disruption budget',
    help: BUDGET_HELP,
    required: true,
    shownWhen: hasRollout,
    ...common,
  }),
  field.number({
    path: 'rollout.disruptionBudget.percent',
    label: 'Percent of a zone’s VMs',
    help: 'Rounded up: 25 percent of 5 VMs is 2.',
    min: 0,
    max: 100,
    unit: '%',
    presenceMatters: true,
    ...common,
  }),
  field.number({
    path: 'rollout.disruptionBudget.percentage',
    label: 'Percentage',
    help: "Terraform's spelling of percent. Google is sent percent.",
    control: { type: 'hidden' },
    min: 0,
    max: 100,
    ...common,
  }),
  field.number({
    path: 'rollout.disruptionBudget.fixed',
    label: 'VMs per zone',
    help: 'A VM that fails keeps its place in the budget.',
    min: 1,
    ...common,
  }),
  field.text({
    path: 'duration',
    label: 'Time limit',
    help: 'The job times out after this long; a step under way still finishes. Unset: no limit.',
    control: { type: 'custom', name: 'duration-minutes' },
    check: checkDuration,
    inWords: (text) => describeDuration(String(text)),
    spelling: (text) =>
      SECONDS.test(text)
        ? `${Number(text.slice(0, -1))
            .toFixed(9)
            .replace(/\.?0+$/, '')}s`
        : text,
    ...common,
  }),
]

export const budgetAlternatives: Alternatives = {
  label: 'Disruption budget',
  help: BUDGET_HELP,
  required: true,
  section: 'rollout',
  options: [
    { path: 'rollout.disruptionBudget.percent', label: 'A percentage', seed: 25 },
    { path: 'rollout.disruptionBudget.fixed', label: 'A fixed number', seed: 1 },
  ],
}
