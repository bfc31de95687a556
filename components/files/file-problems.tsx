'use client'

import type { ReactNode } from 'react'
import type { MissingVariable, Problem } from '@/lib/common/problem'
import { counted } from '@/lib/common/words'
import { FormField } from '../ui/form-field'
import { Input } from '../ui/input'
import { Notice } from '../ui/notice'
import { Panel } from '../ui/panel'
import { ShowMore } from '../ui/show-more'

export function FileProblems({
  problems,
  onShow,
}: {
  problems: Problem[]
  onShow(file: string, line: number): void
}): ReactNode {
  return (
    <Notice tone="danger" title={`${counted(problems.length, 'problem')} to fix`}>
      <div className="flex flex-col gap-2">
        <ShowMore items={[...problems.entries()]}>
          {([index, { message, file, line, path }]) => (
            <div key={index}>
              <p>{message}</p>
              <p className="font-mono text-xs text-muted">
                {file && (
                  <button type="button" className="link min-h-6" onClick={() => onShow(file, line ?? 1)}>
                    {line ? `${file}:${line}` : file}
                  </button>
                )}{' '}
                {path}
              </p>
            </div>
          )}
        </ShowMore>
      </div>
    </Notice>
  )
}

interface VariablesProps {
  variables: MissingVariable[]
  values: ReadonlyMap<string, string>
  onChange(name: string, value: string): void
}

export function Variables({ variables, values, onChange }: VariablesProps): ReactNode {
  return (
    <Panel title="Variables" description="The files need these values. Write a list or a map as in Terraform.">
      <div className="grid gap-4 sm:grid-cols-2">
        {variables.map(({ name, type, description, sensitive }) => (
          <FormField
            key={name}
            label={name}
            help={description}
            aside={type && <code className="font-mono text-xs text-muted">{type}</code>}
          >
            <Input
              type={sensitive ? 'password' : 'text'}
              value={values.get(name) ?? ''}
              onChange={({ target }) => onChange(name, target.value)}
            />
          </FormField>
        ))}
      </div>
    </Panel>
  )
}
