'use client'

import { useState, type ReactNode } from 'react'
import { counted } from '@/lib/common/words'
import { totalNodes } from '@/lib/resources/gke/groups'
import { minorOf } from '@/lib/resources/gke/versions'
import type { ClusterOverview, PoolOverview } from '@/lib/services/clusters'
import { PlanDialog } from '../../plan/plan-dialog'
import { FormField } from '../../ui/form-field'
import { Checkbox, Select } from '../../ui/input'

interface VersionFieldProps {
  running: string
  versions: string[]
  value: string
  problems: string[]
  onChange(version: string): void
}

function VersionField({ running, versions, value, problems, onChange }: VersionFieldProps): ReactNode {
  return (
    <FormField label="New version" problems={problems}>
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {versions.map((version) => {
          const minors = minorOf(version) - minorOf(running)
          return (
            <option key={version} value={version}>
              {version} · {minors === 0 ? 'patch' : `${counted(minors, 'minor version')} up`}
            </option>
          )
        })}
      </Select>
    </FormField>
  )
}

export function UpgradeClusterDialog({ id, overview }: { id: string; overview: ClusterOverview }): ReactNode {
  const { version: running, upgrades, pools } = overview
  const [picked, setPicked] = useState<string>()
  const [along, setAlong] = useState<readonly string[]>([])
  const version =
    picked ?? upgrades.find((offered) => minorOf(offered) <= minorOf(running) + 1) ?? upgrades.at(-1) ?? running
  return (
    <PlanDialog
      title="Upgrade the control plane"
      description={`It runs ${running}, and climbs one minor version at a time.`}
      button={{
        children: 'Upgrade',
        disabledReason: upgrades.length > 0 ? undefined : 'The control plane is on the newest version of its channel.',
      }}
      request={{
        resources: [
          { id, spec: { minMasterVersion: version } },
          ...along.map((pool) => ({ id: pool, spec: { version } })),
        ],
      }}
      paths={['spec.minMasterVersion']}
    >
      {(problemsAt) => (
        <>
          <VersionField
            running={running}
            versions={upgrades}
            value={version}
            problems={problemsAt('spec.minMasterVersion')}
            onChange={setPicked}
          />
          {pools.length > 0 && (
            <FormField
              group
              label="Then upgrade these pools"
              help="Their nodes are recreated. Other pools follow by auto-upgrade, where that is on."
            >
              {pools.map((pool) => (
                <Checkbox
                  key={pool.id}
                  checked={along.includes(pool.id)}
                  onChange={({ target }) =>
                    setAlong(target.checked ? [...along, pool.id] : along.filter((other) => other !== pool.id))
                  }
                >
                  {pool.name} <span className="text-muted">{counted(totalNodes(pool.groups), 'node')}</span>
                </Checkbox>
              ))}
            </FormField>
          )}
        </>
      )}
    </PlanDialog>
  )
}

/** `compact`: for a table's row. */
export function UpgradePoolDialog({ pool, compact }: { pool: PoolOverview; compact?: boolean }): ReactNode {
  const [picked, setPicked] = useState<string>()
  const version = picked ?? pool.upgrades[0] ?? pool.version
  return (
    <PlanDialog
      title={`Upgrade ${pool.name}`}
      description={`It runs ${pool.version}. An upgrade recreates its ${counted(totalNodes(pool.groups), 'node')}.`}
      button={{
        children: 'Upgrade',
        disabledReason:
          pool.upgrades.length > 0
            ? undefined
            : "The pool is on the control plane's version. Upgrade the cluster first.",
        ...(compact && { size: 'sm', 'aria-label': `Upgrade ${pool.name}` }),
      }}
      request={{ resources: [{ id: pool.id, spec: { version } }] }}
      paths={['spec.version']}
    >
      {(problemsAt) => (
        <VersionField
          running={pool.version}
          versions={pool.upgrades}
          value={version}
          problems={problemsAt('spec.version')}
          onChange={setPicked}
        />
      )}
    </PlanDialog>
  )
}
