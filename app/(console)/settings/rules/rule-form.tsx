'use client'

import Link from 'next/link'
import { useState, type ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { DialogForm, problemsWith } from '@/components/ui/dialog-form'
import { FailureNotice } from '@/components/ui/failure'
import { FormField } from '@/components/ui/form-field'
import { Input, Select, Textarea } from '@/components/ui/input'
import type { Tone } from '@/components/ui/tone'
import { RULE_EFFECTS, type Rule, type RuleEffect } from '@/lib/common/governance'
import type { Outcome } from '@/lib/common/outcome'
import { READY_MADE_RULES } from '@/lib/common/ready-made-rules'
import { routes } from '@/lib/common/routes'
import { counted } from '@/lib/common/words'
import type { RuleTrial } from '@/lib/services/rules'
import { tryRuleAction } from './actions'

export const EFFECT_LOOKS: Record<RuleEffect, { label: string; tone: Tone }> = {
  warn: { label: 'Warn', tone: 'warn' },
  approve: { label: 'Require approval', tone: 'accent' },
  deny: { label: 'Deny', tone: 'danger' },
}

const HELP =
  'CEL over change: its kind, name, project, location, action, disruption, fields, live and spec. A condition that fails denies, so test for a field with has().'

function Trials({ trials }: { trials: RuleTrial[] }): ReactNode {
  if (trials.length === 0) return <p className="text-muted">There are no plans yet to try it on.</p>
  return (
    <ul aria-label="Recent plans" className="max-h-56 divide-y overflow-y-auto rounded-md border">
      {trials.map(({ planId, title, matched, error }) => (
        <li key={planId} className="flex flex-wrap items-center justify-between gap-x-3 px-3 py-1.5">
          <Link href={routes.plan(planId)} target="_blank" prefetch={false} className="link-quiet wrap-anywhere">
            {title}
          </Link>
          {error ? (
            <span className="text-danger wrap-anywhere">Fails, and so denies: {error}</span>
          ) : matched.length > 0 ? (
            <Badge tone="warn">Matches {counted(matched.length, 'change')}</Badge>
          ) : (
            <Badge>No match</Badge>
          )}
        </li>
      ))}
    </ul>
  )
}

interface RuleFormProps {
  /** Unset for a new one. */
  rule?: Rule
  save(rule: Rule): Promise<Outcome<void>>
  onSaved(): void
}

export function RuleForm({ rule: stored, save, onSaved }: RuleFormProps): ReactNode {
  const [rule, setRule] = useState<Rule>(stored ?? { name: '', when: '', effect: 'approve' })
  const [tried, setTried] = useState<{ when: string; trials: RuleTrial[] }>()
  const [saving, trying] = [useAction(), useAction()]
  const edit = (part: Partial<Rule>): void => setRule({ ...rule, ...part })
  const { when } = rule
  const conditionProblems = new Set([...problemsWith(saving.failure, 'when'), ...problemsWith(trying.failure, 'when')])

  function submit(): void {
    trying.reset()
    saving.run(() => save({ ...rule, message: rule.message || undefined }), onSaved)
  }

  function tryIt(): void {
    saving.reset()
    trying.run(
      () => tryRuleAction(when),
      (trials) => setTried({ when, trials }),
    )
  }

  return (
    <DialogForm
      action="Save rule"
      pending={saving.pending}
      failure={saving.failure}
      fields={['name', 'when', 'message']}
      onSubmit={submit}
    >
      {!stored && (
        <FormField label="Start from a ready-made rule" group>
          <div className="flex flex-wrap gap-2">
            {READY_MADE_RULES.map((ready) => (
              <Button key={ready.name} size="sm" onClick={() => setRule(ready)}>
                {ready.name}
              </Button>
            ))}
          </div>
        </FormField>
      )}
      <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
        <FormField label="Name" required problems={problemsWith(saving.failure, 'name')}>
          <Input value={rule.name} onChange={({ target }) => edit({ name: target.value })} />
        </FormField>
        <FormField label="Effect">
          <Select value={rule.effect} onChange={({ target }) => edit({ effect: target.value as RuleEffect })}>
            {RULE_EFFECTS.map((effect) => (
              <option key={effect} value={effect}>
                {EFFECT_LOOKS[effect].label}
              </option>
            ))}
          </Select>
        </FormField>
      </div>
      <FormField label="Condition" required help={HELP} problems={[...conditionProblems]}>
        <Textarea
          rows={5}
          spellCheck={false}
          className="font-mono text-xs"
          value={when}
          onChange={({ target }) => edit({ when: target.value })}
        />
      </FormField>
      <FormField
        label="Message"
        help="Shown in the preview of a plan that it matches."
        problems={problemsWith(saving.failure, 'message')}
      >
        <Input value={rule.message ?? ''} onChange={({ target }) => edit({ message: target.value })} />
      </FormField>
      <div>
        <Button pending={trying.pending} onClick={tryIt}>
          Try on recent plans
        </Button>
      </div>
      {trying.failure && !trying.failure.problems && <FailureNotice failure={trying.failure} />}
      {tried?.when === when && <Trials trials={tried.trials} />}
    </DialogForm>
  )
}
