'use client'

import type { ReactNode } from 'react'
import { isObject } from '@/lib/common/json'
import { ListInput } from '../../form/controls/list'
import type { ControlProps } from '../../form/controls/props'
import { ProjectPicker } from '../../form/controls/picker'

/** Google's map of each project to itself, as the plain list that the field also accepts. */
export function ProjectMapControl({ value, onChange }: ControlProps): ReactNode {
  return (
    <ListInput noun="project" value={isObject(value) ? Object.keys(value) : value} onChange={onChange}>
      {(input) => <ProjectPicker {...input} />}
    </ListInput>
  )
}
