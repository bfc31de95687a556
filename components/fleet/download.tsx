'use client'

import { ChevronDown, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Failure, Outcome } from '@/lib/common/outcome'
import { withQuery } from '@/lib/common/routes'
import { useAction } from '../hooks/use-action'
import { Button } from '../ui/button'
import { FailureDialog } from '../ui/failure-dialog'
import { Menu, MenuItem, MenuSeparator } from '../ui/menu'

const FORMATS = { yaml: 'YAML', json: 'JSON', terraform: 'Terraform' }

/** Saves what `/api/v1` + `path` answers. A plain link would save a refusal as if it were the file. */
export async function saveFile(path: string): Promise<Outcome<void>> {
  const response = await fetch(`/api/v1${path}`)
  if (!response.ok) return { failure: ((await response.json()) as { error: Failure }).error }
  const link = document.createElement('a')
  link.download = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? ''
  link.href = URL.createObjectURL(await response.blob())
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
  return { value: undefined }
}

export function DownloadButton({ path, children }: { path: string; children: ReactNode }): ReactNode {
  const { run, pending, failure, reset } = useAction()
  return (
    <>
      <Button pending={pending} onClick={() => run(() => saveFile(path))}>
        {!pending && <Download />}
        {children}
      </Button>
      <FailureDialog title="Nothing was downloaded" failure={failure} onClose={reset} />
    </>
  )
}

interface ExportMenuProps {
  of: { project?: string; kind?: string; id?: string }
  /** Where the list in view is as CSV. */
  csvPath?: string
}

export function ExportMenu({ of, csvPath }: ExportMenuProps): ReactNode {
  const { run, pending, failure, reset } = useAction()
  const trigger = (
    <Button pending={pending}>
      {!pending && <Download />}
      Export
      <ChevronDown className="size-3.5 text-muted" />
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        {csvPath && (
          <>
            <MenuItem onSelect={() => run(() => saveFile(csvPath))}>These results as CSV</MenuItem>
            <MenuSeparator />
          </>
        )}
        {Object.entries(FORMATS).map(([format, label]) => (
          <MenuItem key={format} onSelect={() => run(() => saveFile(withQuery('/export', { ...of, format })))}>
            {csvPath ? `All as ${label}` : label}
          </MenuItem>
        ))}
      </Menu>
      <FailureDialog title="Nothing was exported" failure={failure} onClose={reset} />
    </>
  )
}
