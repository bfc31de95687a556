import Link from 'next/link'
import type { ReactNode } from 'react'
import { sectionOf } from '@/components/form/model/layout'
import { Value } from '@/components/resource/value'
import { worded } from '@/components/resource/worded'
import { CodeBlock } from '@/components/ui/code-block'
import { Disclosure } from '@/components/ui/disclosure'
import { Panel } from '@/components/ui/panel'
import { Property, PropertyList } from '@/components/ui/property-list'
import { isWithin, valueAt } from '@/lib/common/paths'
import { routes } from '@/lib/common/routes'
import { isZero } from '@/lib/resources/model/equality'
import type { Field } from '@/lib/resources/model/field'
import type { Kind, LiveResource } from '@/lib/resources/model/kind'
import { shortForm } from '@/lib/resources/model/short-form'
import { refFromId } from '@/lib/resources/registry'

/** The fields that are set, each once: a group stands for its fields only where the form shows it so. */
function fieldsToShow(kind: Kind, { spec }: LiveResource): Field[] {
  const hasControl = (field: Field): boolean => field.control.type !== 'hidden'
  return kind.fields.filter((field) => {
    const value = valueAt(spec, field.path)
    const isSet = value === false || value === 0 || !isZero(value) || (value !== undefined && field.presenceMatters)
    const standsForOthers =
      field.group &&
      kind.fields.some((other) => other !== field && isWithin(other.path, field.path) && hasControl(other))
    const applies = (['create', 'edit'] as const).some((mode) => field.shownWhen?.(spec, mode) !== false)
    const holdsResources = typeof field.change === 'object' && field.change.by === 'children'
    const isIdleDefault = value === field.serverDefault && field.shownWhen?.(spec, 'edit') === false
    return isSet && !isIdleDefault && hasControl(field) && !standsForOthers && !holdsResources && applies
  })
}

function Setting({ field, resource: { spec, ref } }: { field: Field; resource: LiveResource }): ReactNode {
  const value = valueAt(spec, field.path) ?? null
  const linked = typeof value === 'string' ? refFromId(value) : undefined
  const shown = <Value value={worded(shortForm(value, field, ref), field)} />
  return (
    <Property label={field.label}>
      {linked ? (
        <Link href={routes.resource(linked.id)} className="link">
          {shown}
        </Link>
      ) : (
        shown
      )}
    </Property>
  )
}

interface SettingsProps {
  kind: Kind
  resource: LiveResource
  /** The paths of fields that the page shows elsewhere. */
  except?: string[]
}

export function Settings({ kind, resource, except = [] }: SettingsProps): ReactNode {
  const fields = fieldsToShow(kind, resource).filter(({ path }) => !except.includes(path))
  return (
    <Panel title="Settings" flush>
      <div className="gap-10 px-4 pt-4 empty:hidden lg:columns-2">
        {Object.entries(kind.sections).map(([key, { label }]) => {
          const inSection = fields.filter((field) => sectionOf(kind, field) === key)
          return (
            inSection.length > 0 && (
              <div key={key} className="break-inside-avoid pb-5">
                <h3 className="mb-2 text-xs font-semibold">{label}</h3>
                <PropertyList>
                  {inSection.map((field) => (
                    <Setting key={field.path} field={field} resource={resource} />
                  ))}
                </PropertyList>
              </div>
            )
          )
        })}
      </div>
      <div className="border-t px-4 py-1.5">
        <Disclosure summary="As Google returns it" className="text-muted">
          <div className="pt-1 pb-2.5">
            <CodeBlock code={JSON.stringify(resource.raw, null, 2)} label="Google's answer" />
          </div>
        </Disclosure>
      </div>
    </Panel>
  )
}
