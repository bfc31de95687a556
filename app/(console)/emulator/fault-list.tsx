'use client'

import type { ReactNode } from 'react'
import { useAction } from '@/components/hooks/use-action'
import { useConsole } from '@/components/shell/console-context'
import { Button } from '@/components/ui/button'
import { FailureNotice } from '@/components/ui/failure'
import { Panel } from '@/components/ui/panel'
import { AutoRefresh } from '@/components/ui/refresh'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import type { Fault } from '@/emulator/control/schemas'
import { asJson } from '@/lib/common/json'
import { clearFaultsAction } from './actions'
import { FAULT_KINDS } from './fault-kinds'

function settingInWords(fault: Fault): string | undefined {
  const { setting } = FAULT_KINDS[fault.kind]
  const value = setting && asJson(fault)[setting.key]
  if (typeof value === 'number') return `${value / (setting?.scale ?? 1)} ${setting?.label.toLowerCase()}`
  return typeof value === 'string' ? value : undefined
}

export function FaultList({ faults }: { faults: Fault[] }): ReactNode {
  const { readOnlyReason } = useConsole()
  const { run, failure } = useAction()
  const clearButton = (label: string, cleared: Fault[]): ReactNode => (
    <Button
      size="sm"
      disabledReason={readOnlyReason}
      onClick={() => run(() => clearFaultsAction(cleared.map(({ id }) => id)))}
    >
      {label}
    </Button>
  )
  return (
    <>
      {failure && <FailureNotice failure={failure} />}
      <Panel title="Arranged failures" actions={faults.length > 1 && clearButton('Clear all', faults)} flush>
        {faults.length === 0 ? (
          <p className="p-4 text-muted">None is arranged. One that has struck as often as asked leaves this list.</p>
        ) : (
          <Table
            label="Failures"
            head={['Failure', 'Project', 'Requests', 'Struck', 'Action'].map((label) => (
              <Th key={label}>{label}</Th>
            ))}
          >
            <AutoRefresh />
            {faults.map((fault) => (
              <Tr key={fault.id}>
                <Td>
                  <span className="font-medium">{FAULT_KINDS[fault.kind].label}</span>
                  <span className="block text-xs text-muted">{settingInWords(fault)}</span>
                </Td>
                <Td className="whitespace-nowrap">{fault.project ?? 'Every project'}</Td>
                <Td>{[fault.only ?? 'all', fault.method, fault.path].filter(Boolean).join(' · ')}</Td>
                <Td className="whitespace-nowrap tabular-nums">
                  {fault.count ? `${fault.struck} of ${fault.count}` : fault.struck}
                </Td>
                <Td>{clearButton('Clear', [fault])}</Td>
              </Tr>
            ))}
          </Table>
        )}
      </Panel>
    </>
  )
}
