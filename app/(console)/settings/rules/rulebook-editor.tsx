'use client'

import type { ReactNode } from 'react'
import { useConsole } from '@/components/shell/console-context'
import { Badge } from '@/components/ui/badge'
import { DialogButton, RemoveButton } from '@/components/ui/dialog-button'
import { Panel } from '@/components/ui/panel'
import { Time } from '@/components/ui/time'
import type { Freeze, Rulebook } from '@/lib/common/governance'
import { toWire, type Outcome } from '@/lib/common/outcome'
import { listed } from '@/lib/common/words'
import { saveRulesAction } from './actions'
import { FreezeForm } from './freeze-form'
import { EFFECT_LOOKS, RuleForm } from './rule-form'

interface PartProps {
  rulebook: Rulebook
  disabledReason?: string
  save(part: Partial<Rulebook>): Promise<Outcome<void>>
}

function Entry({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1 wrap-anywhere">{children}</div>
      <div className="flex gap-1">{actions}</div>
    </li>
  )
}

function Rules({ rulebook: { rules }, disabledReason, save }: PartProps): ReactNode {
  const add = (
    <DialogButton label="Add rule" title="Add a rule" wide disabledReason={disabledReason}>
      {(close) => <RuleForm save={(rule) => save({ rules: [...rules, rule] })} onSaved={close} />}
    </DialogButton>
  )
  return (
    <Panel title="Rules" description="Shown in every preview, and checked again at apply." actions={add} flush>
      {rules.length === 0 && (
        <p className="p-4 text-muted">There are no rules: an operator can apply any plan alone.</p>
      )}
      <ul className="divide-y empty:hidden">
        {rules.map((rule, index) => (
          <Entry
            key={rule.name}
            actions={
              <>
                <DialogButton
                  label="Edit"
                  size="sm"
                  variant="ghost"
                  title={`Edit ${rule.name}`}
                  wide
                  disabledReason={disabledReason}
                >
                  {(close) => (
                    <RuleForm
                      rule={rule}
                      save={(edited) => save({ rules: rules.with(index, edited) })}
                      onSaved={close}
                    />
                  )}
                </DialogButton>
                <RemoveButton
                  title={`Remove ${rule.name}?`}
                  description="It stops applying at once, also to plans that are waiting. The audit keeps its text."
                  disabledReason={disabledReason}
                  remove={() => save({ rules: rules.toSpliced(index, 1) })}
                />
              </>
            }
          >
            <p className="flex flex-wrap items-center gap-2 font-medium">
              {rule.name} <Badge tone={EFFECT_LOOKS[rule.effect].tone}>{EFFECT_LOOKS[rule.effect].label}</Badge>
            </p>
            {rule.message && <p className="text-muted">{rule.message}</p>}
            <code className="rounded bg-sunken px-2 py-1.5 font-mono text-xs whitespace-pre-wrap">{rule.when}</code>
          </Entry>
        ))}
      </ul>
    </Panel>
  )
}

function FreezeState({ freeze: { from, to }, now }: { freeze: Freeze; now: number }): ReactNode {
  if (now >= Date.parse(to)) return <Badge>Over</Badge>
  return now >= Date.parse(from) ? <Badge tone="danger">In force</Badge> : <Badge tone="accent">Coming</Badge>
}

function Freezes({ rulebook: { freezes }, disabledReason, save, now }: PartProps & { now: number }): ReactNode {
  const add = (
    <DialogButton label="Add freeze" title="Add a freeze" disabledReason={disabledReason}>
      {(close) => <FreezeForm save={(freeze) => save({ freezes: [...freezes, freeze] })} onSaved={close} />}
    </DialogButton>
  )
  return (
    <Panel
      title="Freezes"
      description="No run starts during one, unless an admin overrides it for a plan and says why."
      actions={add}
      flush
    >
      {freezes.length === 0 && <p className="p-4 text-muted">There are no freezes.</p>}
      <ul className="divide-y empty:hidden">
        {freezes.map((freeze, index) => (
          <Entry
            key={`${freeze.from} ${freeze.reason} ${freeze.projects?.join()}`}
            actions={
              <>
                <DialogButton
                  label="Edit"
                  size="sm"
                  variant="ghost"
                  title="Edit the freeze"
                  disabledReason={disabledReason}
                >
                  {(close) => (
                    <FreezeForm
                      freeze={freeze}
                      save={(edited) => save({ freezes: freezes.with(index, edited) })}
                      onSaved={close}
                    />
                  )}
                </DialogButton>
                <RemoveButton
                  title="Remove this freeze?"
                  description={freeze.reason}
                  disabledReason={disabledReason}
                  remove={() => save({ freezes: freezes.toSpliced(index, 1) })}
                />
              </>
            }
          >
            <p className="flex flex-wrap items-center gap-2 font-medium">
              {freeze.reason} <FreezeState freeze={freeze} now={now} />
            </p>
            <p className="text-muted">
              <Time at={freeze.from} /> until <Time at={freeze.to} />, in{' '}
              {freeze.projects ? listed(freeze.projects) : 'every project'}
            </p>
          </Entry>
        ))}
      </ul>
    </Panel>
  )
}

export function RulebookEditor({ rulebook, now }: { rulebook: Rulebook; now: Date }): ReactNode {
  const { actor } = useConsole()
  const parts: PartProps = {
    rulebook,
    disabledReason: actor.role === 'admin' ? undefined : 'Only an admin can change rules and freezes.',
    save: (part) => saveRulesAction(toWire({ ...rulebook, ...part }), toWire(rulebook)),
  }
  return (
    <>
      <Rules {...parts} />
      <Freezes {...parts} now={now.getTime()} />
    </>
  )
}
