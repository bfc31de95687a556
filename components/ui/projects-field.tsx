import type { ReactNode } from 'react'
import { FormField } from './form-field'
import { Input } from './input'

/** `undefined` for none, which means every project. */
export function projectsIn(text: string): string[] | undefined {
  const projects = text.split(/[\s,]+/).filter(Boolean)
  return projects.length > 0 ? projects : undefined
}

interface ProjectsFieldProps {
  value: string
  problems: readonly string[]
  onChange(text: string): void
}

export function ProjectsField({ value, problems, onChange }: ProjectsFieldProps): ReactNode {
  return (
    <FormField label="Projects" help="Project ids, separated by commas. Empty means every project." problems={problems}>
      <Input value={value} placeholder="Every project" onChange={({ target }) => onChange(target.value)} />
    </FormField>
  )
}
